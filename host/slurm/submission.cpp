#include "host/slurm/submission.hpp"

#include <fmt/core.h>

#include <sstream>

#include "host/slurm/tools.hpp"
#include "host/store/merge.hpp"
#include "host/store/run_files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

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

std::vector<OpenSubmission> open_submissions(const fs::path& database) {
  std::vector<OpenSubmission> submissions;
  std::set<std::string> queue;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(files_folder(database) / "slurm", missing)) {
    const SubmissionFolder folder{entry.path()};
    if (!exists(folder.job_ids())) continue;
    if (submissions.empty()) queue = squeue();
    std::string array;
    std::string merging;
    std::istringstream(read_file(folder.job_ids())) >> array >> merging;
    OpenSubmission submission{folder,
                              read_frozen_plan(folder.plan()),
                              {},
                              queue.contains(array) || queue.contains(merging)};
    for (size_t task = 0; task < submission.plan.tasks.size(); ++task) {
      submission.task_in_queue.push_back(queue.contains(fmt::format("{}_{}", array, task)));
    }
    submissions.push_back(std::move(submission));
  }
  return submissions;
}

std::set<std::string> queued_runs(const std::vector<OpenSubmission>& submissions) {
  std::set<std::string> runs;
  for (const OpenSubmission& submission : submissions) {
    for (size_t task = 0; task < submission.plan.tasks.size(); ++task) {
      if (!submission.task_in_queue[task]) continue;
      for (const FrozenRun& run : submission.plan.tasks[task]) runs.insert(run.identity);
    }
  }
  return runs;
}

void collect(SQLite::Database& database, const std::vector<OpenSubmission>& submissions) {
  for (const OpenSubmission& submission : submissions) {
    for (size_t task = 0; task < submission.plan.tasks.size(); ++task) {
      const fs::path results = submission.folder.task_database(task);
      if (submission.task_in_queue[task] || !exists(results)) continue;
      if (!collect_task(database, results) || submission.in_queue) continue;
      remove_all(files_folder(results));
      remove(results);
    }
    if (submission.in_queue) continue;
    remove_all(submission.folder.plugins());
    remove(submission.folder.job_ids());
  }
}

}  // namespace antipode::host
