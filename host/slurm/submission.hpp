#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "host/slurm/frozen_plan.hpp"

namespace antipode::host {

// The folder of one job array: DATABASE.files/slurm/NUMBER.
struct SubmissionFolder {
  std::filesystem::path path;

  // One that does not exist yet.
  static SubmissionFolder next(const std::filesystem::path& database);

  std::filesystem::path plan() const { return path / "plan.json"; }
  std::filesystem::path plugins() const { return path / "plugins"; }
  // The ids of the array and of its merging job. Gone once all its results are merged.
  std::filesystem::path job_ids() const { return path / "jobs"; }
  std::filesystem::path task_database(size_t task) const {
    return path / ("task-" + std::to_string(task) + ".db");
  }
};

struct OpenSubmission {
  SubmissionFolder folder;
  FrozenPlan plan;
  std::vector<bool> task_in_queue;
  bool in_queue;  // any of its jobs
};

// Those that may still hold results which the database lacks. If there are any, it asks Slurm.
std::vector<OpenSubmission> open_submissions(const std::filesystem::path& database);

// The runs of the tasks that wait or run.
std::set<std::string> queued_runs(const std::vector<OpenSubmission>& submissions);

// Merges what the ended tasks found, in case their own merging job did not, and removes all but
// the scripts and logs of a submission that is over.
void collect(SQLite::Database& database, const std::vector<OpenSubmission>& submissions);

}  // namespace antipode::host
