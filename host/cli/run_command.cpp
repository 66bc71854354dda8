#include <fmt/core.h>

#include "host/cli/run_options.hpp"
#include "host/report/report.hpp"
#include "host/schedule/scheduler.hpp"

namespace antipode::host {
namespace {

int run_experiment(const Arguments& arguments) {
  const std::filesystem::path path = arguments.database();
  const Capacity capacity{allowance(), arguments.number("jobs", 1, 4096), arguments.threads()};
  const WorkerOptions worker = worker_options(arguments);
  const Registry registry = arguments.described_plugins();
  PlannedCall call = planned_call(arguments, registry, capacity.all_threads());
  call.describe_data();
  if (arguments.has("dry-run")) {
    SQLite::Database database = open_if_present(path);
    const Jobs jobs = call.preview(database);
    check_memory(call.list(), jobs, capacity.allowed.memory_bytes);
    fmt::print("{}", preview_text(call.list(), jobs));
    return 0;
  }
  SQLite::Database database = open_for_writing(path);
  const RunLocks locks(path, RunLocks::Access::shared);
  if (std::ranges::max(call.list().cells, {}, &ListedCell::model_bytes).model_bytes > 0)
    check_memory(call.list(), call.preview(database), capacity.allowed.memory_bytes);
  const RecordedCells recorded = call.record(database);
  const size_t not_done = run_missing(
      call.list(), {database, locks, call.console(), call.datasets(), capacity, worker});
  fmt::print("{}", report::make_report({database, recorded.variant, recorded.cells, {}}, {}));
  if (not_done == 0) return 0;
  std::fflush(stdout);
  fmt::print(stderr, "{} of the runs did not finish: `antipode status` says why\n", not_done);
  return 1;
}

const CommandRegistration run_registration(
    {"run",
     {"FILE"},
     "Runs what the database lacks of an experiment, then prints the comparison",
     {set_option,
      {"jobs", "N", "Runs at a time (default: as many as the cores and memory allow)"},
      threads_option,
      {"dry-run", nullptr, "Checks the file and its data, and lists the runs"},
      checkpoint_option,
      no_weights_option,
      db_option,
      plugins_option},
     {"run experiments/quickstart.toml", "run paper.toml --set train.epochs=50 --dry-run"},
     stoppable<run_experiment>});

}  // namespace
}  // namespace antipode::host
