#include "host/slurm/task.hpp"

#include <fmt/core.h>
#include "host/schedule/scheduler.hpp"
#include "host/slurm/submission.hpp"
#include "host/store/record_cells.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

[[noreturn]] void refuse_changed(std::string_view what) {
  throw InputError(fmt::format("{} has changed since the submission: submit again", what));
}

RunList runs_of_task(const SubmissionFolder& submission, size_t task) try {
  const TaskRuns tasks = read_task_runs(submission);
  if (task >= tasks.size())
    throw InputError(fmt::format("{} has no task {}", submission.plan().string(), task));
  if (!exists(submission.runs())) refuse_changed("Antipode");
  RunList list = Json::parse(read_file(submission.runs()));
  if (list.inputs.at(0).results_version != results_version) refuse_changed("Antipode");
  const std::vector<ListedCell> all = std::exchange(list.cells, {});
  for (const TaskRun& run : tasks[task]) list.cells.push_back(all.at(run.cell));
  return list;
} catch (const Json::exception&) {
  refuse_changed("Antipode");
}

}  // namespace

size_t run_task(const std::filesystem::path& folder, size_t task, uint32_t threads,
                const WorkerOptions& worker) {
  const SubmissionFolder submission{folder};
  const RunList list = runs_of_task(submission, task);
  const std::filesystem::path path = submission.task_database(task);
  const RunLocks locks(path, RunLocks::Access::shared);
  Console console;
  Datasets datasets(console, threads, worker.database, list.timeout);
  for (const ListedCell& cell : list.cells) {
    if (datasets.load(cell.dataset, list.specification(cell)).facts != list.data[cell.data]) {
      refuse_changed(fmt::format("data set '{}'", cell.dataset));
    }
  }
  return explaining_faults(path, [&] {
    SQLite::Database database = open_for_writing(path);
    record_cells(database, list);
    // A task sees all the cores of its node, also those that are not its own.
    return run_missing(list,
                       {database, locks, console, datasets, {allowance(), 1, threads}, worker});
  });
}

}  // namespace antipode::host
