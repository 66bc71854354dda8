#include "host/slurm/submit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/slurm/submission.hpp"
#include "host/slurm/tools.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

// The claim that stands for submitting itself.
const std::string submitting = "0";

struct Share {
  FrozenPlan plan;
  size_t runs = 0;
  size_t under_way = 0;
  std::string tally;

  std::string nothing_text() const {
    return fmt::format("{}; nothing to submit{}\n", tally,
                       under_way == 0 ? "" : ", since those are queued or running");
  }
};

// Deals the runs out in turn, so that each task gets a like mix of long and short ones.
Share share_out(const Campaign& campaign, SQLite::Database& database, const Claims& claims,
                const std::set<std::string>& queued, uint32_t most_tasks) {
  const Matrix& matrix = campaign.matrix();
  const std::vector<Job> jobs = missing_jobs(database, matrix);
  Share share{{{matrix.plan.source, matrix.plugin_folders}, {}}, 0, 0, campaign.tally(jobs)};
  for (const Job& job : jobs) {
    const std::string& identity = matrix.identities[job.cell];
    if (job.found.status == "done") continue;
    if (queued.contains(identity) || claims.held_elsewhere(identity)) {
      ++share.under_way;
      continue;
    }
    if (share.runs < most_tasks) share.plan.tasks.emplace_back();
    share.plan.tasks[share.runs++ % most_tasks].push_back({job.cell, identity});
  }
  if (share.runs + share.under_way < jobs.size()) {
    fmt::print(stderr,
               "`antipode run` adds the new metrics to finished runs, from their weights\n");
  }
  return share;
}

// The tasks then use today's binaries, even if they are rebuilt while the array waits.
void copy_plugins(const Plan& plan, const fs::path& folder) {
  std::set<const Plugin*> plugins;
  for (const Cell& cell : plan.cells) {
    for (const Plugin* plugin : plugins_of(plan, cell)) plugins.insert(plugin);
  }
  create_directories(folder);
  for (const Plugin* plugin : plugins) copy_file(plugin->path, folder / (plugin->digest + ".so"));
}

}  // namespace

std::string submit(Campaign& campaign, const fs::path& path, const SlurmOptions& options) {
  SQLite::Database database = open_for_writing(path);
  const Claims claims(path, Claims::Access::claim);
  if (!claims.try_claim(submitting)) {
    throw InputError("another `antipode submit` is at work on this database: wait for it to end");
  }
  const std::vector<OpenSubmission> earlier = open_submissions(path);
  collect(database, earlier);
  campaign.record(database);
  const Share share =
      share_out(campaign, database, claims, queued_runs(earlier), options.most_tasks);
  if (share.runs == 0) return share.nothing_text();

  const SubmissionFolder folder = SubmissionFolder::next(path);
  const Scripts scripts =
      batch_scripts(folder.path, canonical(path), share.plan.tasks.size(), options);
  std::string array;
  try {
    copy_plugins(campaign.matrix().plan, folder.plugins());
    write_frozen_plan(folder.plan(), share.plan);
    write_file_atomically(folder.path / "tasks.sh", scripts.tasks);
    write_file_atomically(folder.path / "merge.sh", scripts.merge);
    array = sbatch(folder.path / "tasks.sh", {});
  } catch (const std::exception&) {
    remove_all(folder.path);
    throw;
  }
  write_file_atomically(folder.job_ids(), array);
  std::string merging;
  try {
    // With afterok, one failed task would keep all the others' results out.
    merging = sbatch(folder.path / "merge.sh", {"--dependency=afterany:" + array});
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("job array {} is submitted, but not the job that merges its results "
                    "({}): repeat this command when it has ended",
                    array, error.what()));
  }
  write_file_atomically(folder.job_ids(), array + " " + merging);
  return fmt::format(
      "{}\nSubmitted {} run{} as job array {} (tasks 0-{}); job {} merges their results.\nLogs: "
      "{}\n",
      share.tally, share.runs, share.runs == 1 ? "" : "s", array, share.plan.tasks.size() - 1,
      merging, folder.path.string());
}

std::string submission_preview(const Campaign& campaign, const fs::path& path,
                               const SlurmOptions& options) {
  SQLite::Database database = open_if_present(path);
  const Share share = share_out(campaign, database, Claims(path, Claims::Access::look),
                                queued_runs(open_submissions(path)), options.most_tasks);
  if (share.runs == 0) return share.nothing_text();
  fmt::print(stderr, "{}\n", share.tally);
  return batch_scripts(SubmissionFolder::next(path).path, weakly_canonical(absolute(path)),
                       share.plan.tasks.size(), options)
      .tasks;
}

size_t run_task(const fs::path& folder, size_t task, uint32_t threads,
                const WorkerOptions& worker) {
  const SubmissionFolder submission{folder};
  const FrozenPlan frozen = read_frozen_plan(submission.plan());
  if (task >= frozen.tasks.size()) {
    throw InputError(fmt::format("{} has no task {}", submission.plan().string(), task));
  }
  std::vector<std::string> folders = frozen.origin.plugin_folders;
  folders.insert(folders.begin(), submission.plugins());
  const Registry registry = registry_over(folders);
  Plan plan = make_plan(frozen.origin.source, registry);
  const std::vector<Cell> all_cells = std::exchange(plan.cells, {});
  std::vector<std::string> identities;
  for (const FrozenRun& run : frozen.tasks[task]) {
    plan.cells.push_back(all_cells.at(run.cell));
    identities.push_back(run.identity);
  }
  // A task sees all the cores of its node, also those that are not its own.
  Campaign campaign(std::move(plan), frozen.origin.plugin_folders, {allowance(), 1, threads});
  if (campaign.matrix().identities != identities) {
    throw InputError(
        "the data, or Antipode itself, has changed since the submission: submit again");
  }
  return explaining_faults(submission.task_database(task), [&] {
    SQLite::Database database = open_for_writing(submission.task_database(task));
    campaign.record(database);
    return campaign.run(database, missing_jobs(database, campaign.matrix()), worker);
  });
}

}  // namespace antipode::host
