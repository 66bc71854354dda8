#include "host/slurm/submit.hpp"

#include <fmt/core.h>
#include "host/artifacts/run_locks.hpp"
#include "host/slurm/submission.hpp"
#include "host/slurm/tools.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

struct Share {
  TaskRuns tasks;
  size_t runs = 0;
  size_t under_way = 0;
  std::string tally;

  std::string nothing_text() const {
    return fmt::format("{}; nothing to submit{}\n", tally,
                       under_way == 0 ? "" : ", since those are queued or running");
  }
};

// Deals the runs out in turn, so that each task gets a like mix of long and short ones.
Share share_out(const RunList& list, const Jobs& jobs, const RunLocks& locks,
                const std::set<std::string>& queued, uint32_t most_tasks) {
  Share share{{}, 0, 0, tally_text(list, jobs)};
  for (const Job& job : jobs.missing) {
    const std::string& identity = list.cells[job.cell].identity;
    if (job.found.status == Status::done) continue;
    if (queued.contains(identity) || locks.held_elsewhere(identity)) {
      ++share.under_way;
      continue;
    }
    if (share.runs < most_tasks) share.tasks.emplace_back();
    share.tasks[share.runs++ % most_tasks].push_back({job.cell, identity});
  }
  if (share.runs + share.under_way < jobs.missing.size()) {
    fmt::print(stderr,
               "`antipode run` adds the new metrics to finished runs, from their weights\n");
  }
  return share;
}

SlurmJob submit_array(const SubmissionFolder& folder, const RunList& list, const TaskRuns& tasks,
                      const Scripts& scripts) try {
  create_directories(folder.path);
  write_task_runs(folder, tasks);
  write_file_atomically(folder.runs(), json_text(list));
  write_file_atomically(folder.path / "tasks.sh", scripts.tasks.text);
  write_file_atomically(folder.path / "merge.sh", scripts.merge.text);
  return sbatch(folder.path / "tasks.sh", scripts.tasks.options);
} catch (const std::exception&) {
  remove_all(folder.path);
  throw;
}

SlurmJob submit_merging(const SubmissionFolder& folder, const SlurmJob& array,
                        std::vector<std::string> options) try {
  // With afterok, one failed task would keep all the others' results out.
  options.push_back("--dependency=afterany:" + array.id);
  if (!array.cluster.empty()) options.push_back("--clusters=" + array.cluster);
  return sbatch(folder.path / "merge.sh", std::move(options));
} catch (const InputError& error) {
  throw InputError(
      fmt::format("job array {} is submitted, but not the job that merges its results ({}): repeat "
                  "this command when it has ended",
                  array.id, error.what()));
}

}  // namespace

std::string submit(PlannedCall& call, const fs::path& path, const SlurmOptions& options) {
  SQLite::Database database = open_for_writing(path);
  const RunLocks locks(path, RunLocks::Access::shared);
  if (!locks.try_lock_submitting()) {
    throw InputError("another `antipode submit` is at work on this database: wait for it to end");
  }
  const std::vector<OpenSubmission> earlier = open_submissions(path);
  collect(database, earlier);
  call.record(database);
  const RunList& list = call.list();
  const Share share =
      share_out(list, find_jobs(database, list), locks, queued_runs(earlier), options.most_tasks);
  if (share.runs == 0) return share.nothing_text();

  const SubmissionFolder folder = SubmissionFolder::next(path);
  const Scripts scripts = batch_scripts(folder.path, canonical(path), share.tasks.size(), options);
  const SlurmJob array = submit_array(folder, list, share.tasks, scripts);
  if (!array.cluster.empty()) write_file_atomically(folder.cluster(), array.cluster);
  write_file_atomically(folder.job_ids(), array.id);
  const SlurmJob merging = submit_merging(folder, array, scripts.merge.options);
  write_file_atomically(folder.job_ids(), array.id + " " + merging.id);
  return fmt::format(
      "{}\nSubmitted {} run{} as job array {} (tasks 0-{}); job {} merges their results.\nLogs: "
      "{}\n",
      share.tally, share.runs, share.runs == 1 ? "" : "s", array.id, share.tasks.size() - 1,
      merging.id, folder.path.string());
}

std::string submission_preview(PlannedCall& call, const fs::path& path,
                               const SlurmOptions& options) {
  SQLite::Database database = open_if_present(path);
  const Jobs jobs = call.preview(database);
  const Share share = share_out(call.list(), jobs, RunLocks(path, RunLocks::Access::look),
                                queued_runs(open_submissions(path)), options.most_tasks);
  if (share.runs == 0) return share.nothing_text();
  fmt::print(stderr, "{}\n", share.tally);
  return batch_scripts(SubmissionFolder::next(path).path, weakly_canonical(absolute(path)),
                       share.tasks.size(), options)
      .tasks.text;
}

}  // namespace antipode::host
