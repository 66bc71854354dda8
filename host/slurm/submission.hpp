#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>
#include "host/store/database.hpp"

namespace antipode::host {

// The folder of one job array: DATABASE.files/slurm/NUMBER.
struct SubmissionFolder {
  std::filesystem::path path;

  // One that does not exist yet.
  static SubmissionFolder next(const std::filesystem::path& database);

  // Which runs each task has, and the RunList that specifies them.
  std::filesystem::path plan() const { return path / "plan.json"; }
  std::filesystem::path runs() const { return path / "runs.json"; }
  // The ids of the array and of its merging job. Gone once all its results are merged.
  std::filesystem::path job_ids() const { return path / "jobs"; }
  // Only where that is not the default one.
  std::filesystem::path cluster() const { return path / "cluster"; }
  // The merging job's last deed.
  std::filesystem::path ended() const { return path / "ended"; }
  std::filesystem::path task_database(size_t task) const {
    return path / ("task-" + std::to_string(task) + ".db");
  }
};

struct TaskRun {
  size_t cell;
  std::string identity;
};
using TaskRuns = std::vector<std::vector<TaskRun>>;

void write_task_runs(const SubmissionFolder& folder, const TaskRuns& tasks);
// Throws InputError.
TaskRuns read_task_runs(const SubmissionFolder& folder);

// A job counts as alive unless there is proof that it has ended.
struct OpenSubmission {
  SubmissionFolder folder;
  TaskRuns tasks;
  std::vector<bool> task_is_alive;
  bool is_alive;  // any of its jobs
};

// Those that may still hold results which the database lacks. Where it must, it asks Slurm.
std::vector<OpenSubmission> open_submissions(const std::filesystem::path& database);

// The runs of the tasks that wait or run.
std::set<std::string> queued_runs(const std::vector<OpenSubmission>& submissions);

// Merges what the ended tasks found, in case their own merging job did not, and removes all but
// the scripts and logs of a submission that is over.
void collect(SQLite::Database& database, const std::vector<OpenSubmission>& submissions);

}  // namespace antipode::host
