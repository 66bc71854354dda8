#include <fmt/core.h>

#include "host/cli/run_options.hpp"
#include "host/process/machine.hpp"
#include "host/slurm/submit.hpp"
#include "host/slurm/task.hpp"

namespace antipode::host {
namespace {

constexpr uint64_t most_array_tasks = 100'000;

SlurmOptions slurm_options(const Arguments& arguments) {
  const WorkerOptions worker = worker_options(arguments);
  SlurmOptions options{
      arguments.text("partition"),
      arguments.text("time"),
      arguments.text("memory"),
      arguments.all("sbatch"),
      arguments.threads().value_or(1),
      static_cast<uint32_t>(arguments.number("tasks", 1, most_array_tasks).value_or(1000)),
      arguments.number("jobs", 1, most_array_tasks),
      {fmt::format("--{}={}", checkpoint_option.name, worker.checkpoint_seconds)}};
  if (!worker.keep_weights)
    options.task_arguments.push_back(fmt::format("--{}", no_weights_option.name));
  return options;
}

int submit_experiment(const Arguments& arguments) {
  const SlurmOptions options = slurm_options(arguments);
  const Registry registry = arguments.described_plugins();
  PlannedCall call = planned_call(arguments, registry, allowance().cores);
  fmt::print("{}", arguments.has("dry-run")
                       ? submission_preview(call, arguments.database(), options)
                       : submit(call, arguments.database(), options));
  return 0;
}

int do_task(const Arguments& arguments) {
  const Arguments index({}, {{"index", arguments.operands()[1]}});
  const size_t not_done =
      run_task(arguments.operands()[0], index.number("index", 0, most_array_tasks).value_or(0),
               arguments.threads().value_or(1), worker_options(arguments));
  return not_done == 0 ? 0 : 1;
}

const CommandRegistration submit_registration(
    {"submit",
     {"FILE"},
     "Runs what the database lacks of an experiment on Slurm",
     {set_option,
      {"partition", "NAME", "Slurm's partition"},
      {"time", "LIMIT", "Time limit of each task, as sbatch reads it"},
      {"memory", "SIZE", "Memory of each task, as sbatch reads it"},
      {"sbatch", "OPTION", "Another option for sbatch, as in --sbatch=--account=lab", true},
      {"tasks", "N", "The most tasks in the array (default: 1000)"},
      {"jobs", "N", "The most tasks at a time"},
      threads_option,
      {"dry-run", nullptr, "Prints the script, and submits nothing"},
      checkpoint_option,
      no_weights_option,
      db_option,
      plugins_option},
     {"submit paper.toml --partition cpu --time 4:00:00 --memory 2G",
      "submit paper.toml --dry-run"},
     stoppable<submit_experiment>});

const CommandRegistration task_registration(
    {"task",
     {"DIR", "INDEX"},
     "Does one task of a submission; the script of `submit` calls it",
     {threads_option, checkpoint_option, no_weights_option, db_option},
     {"task results.db.files/slurm/1 0"},
     stoppable<do_task>});

}  // namespace
}  // namespace antipode::host
