#include "host/slurm/submission.hpp"

#include <fmt/core.h>

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "host/artifacts/run_locks.hpp"
#include "host/slurm/tools.hpp"
#include "host/store/merge.hpp"
#include "host/system/input_error.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskRun, cell, identity)

namespace {

namespace fs = std::filesystem;

constexpr const char* plan_format = "antipode plan 1";

bool is_own(const fs::path& file) {
  struct stat status {};
  return stat(file.c_str(), &status) == 0 && status.st_uid == geteuid();
}

OpenSubmission look_up(const SubmissionFolder& folder) {
  OpenSubmission submission{folder, read_task_runs(folder), {}, false};
  submission.task_is_alive.resize(submission.tasks.size());
  if (exists(folder.ended())) return submission;

  std::istringstream words(read_file(folder.job_ids()));
  const std::vector<std::string> ids(std::istream_iterator<std::string>(words), {});
  const std::string& array = ids.at(0);
  const std::set<std::string> queue =
      squeue(ids, exists(folder.cluster()) ? read_file(folder.cluster()) : "");
  submission.is_alive =
      std::ranges::any_of(ids, [&](const std::string& id) { return queue.contains(id); });
  // A cluster may hide each user's jobs from the others.
  const bool may_be_hidden = !submission.is_alive && !is_own(folder.job_ids());
  if (may_be_hidden) {
    fmt::print(
        stderr,
        "job {} is another user's, and counts as queued. If it has ended, create the file {}\n",
        array, folder.ended().string());
  }
  for (size_t task = 0; task < submission.tasks.size(); ++task) {
    // Two clusters may share a folder, and each knows only its own jobs.
    const bool is_alive =
        may_be_hidden || queue.contains(fmt::format("{}_{}", array, task)) ||
        RunLocks(folder.task_database(task), RunLocks::Access::look).database_in_use();
    submission.task_is_alive[task] = is_alive;
    submission.is_alive |= is_alive;
  }
  return submission;
}

// False if the file is damaged, which costs only that task's runs.
bool collect_task(SQLite::Database& database, const fs::path& results) {
  try {
    check_for_merging(results);
  } catch (const InputError& error) {
    fmt::print(stderr, "left out: {}\n", error.what());
    return false;
  }
  merge_into(database, results);
  return true;
}

}  // namespace

SubmissionFolder SubmissionFolder::next(const fs::path& database) {
  for (int number = 1;; ++number) {
    const fs::path path = files_folder(database) / "slurm" / std::to_string(number);
    if (!exists(path)) return {path};
  }
}

void write_task_runs(const SubmissionFolder& folder, const TaskRuns& tasks) {
  Json plan;
  plan[plan_format]["tasks"] = tasks;
  write_file_atomically(folder.plan(), json_text(plan));
}

TaskRuns read_task_runs(const SubmissionFolder& folder) try {
  return Json::parse(read_file(folder.plan())).at(plan_format).at("tasks");
} catch (const Json::exception& error) {
  throw InputError(
      fmt::format("{} is no plan of a submission ({})", folder.plan().string(), error.what()));
}

std::vector<OpenSubmission> open_submissions(const fs::path& database) {
  std::vector<OpenSubmission> submissions;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(files_folder(database) / "slurm", missing)) {
    const SubmissionFolder folder{entry.path()};
    if (exists(folder.job_ids())) submissions.push_back(look_up(folder));
  }
  return submissions;
}

std::set<std::string> queued_runs(const std::vector<OpenSubmission>& submissions) {
  std::set<std::string> runs;
  for (const OpenSubmission& submission : submissions) {
    for (size_t task = 0; task < submission.tasks.size(); ++task) {
      if (!submission.task_is_alive[task]) continue;
      for (const TaskRun& run : submission.tasks[task]) runs.insert(run.identity);
    }
  }
  return runs;
}

void collect(SQLite::Database& database, const std::vector<OpenSubmission>& submissions) {
  for (const OpenSubmission& submission : submissions) {
    for (size_t task = 0; task < submission.tasks.size(); ++task) {
      const fs::path results = submission.folder.task_database(task);
      if (submission.task_is_alive[task] || !exists(results)) continue;
      if (!collect_task(database, results) || submission.is_alive) continue;
      remove_all(files_folder(results));
      remove(results);
    }
    if (submission.is_alive) continue;
    remove(submission.folder.runs());
    remove(submission.folder.job_ids());
  }
}

}  // namespace antipode::host
