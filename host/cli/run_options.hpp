// What `run` and `submit` share.
#pragma once

#include "host/cli/command.hpp"
#include "host/process/signals.hpp"
#include "host/schedule/planned_call.hpp"
#include "host/worker/describing.hpp"
#include "host/worker/training.hpp"

namespace antipode::host {

inline constexpr Option checkpoint_option{
    "checkpoint-every", "SECONDS", "Time between checkpoints; 0 for each step (default: 60)"};
inline constexpr Option no_weights_option{"no-weights", nullptr,
                                          "Keeps no weights of finished runs"};

inline WorkerOptions worker_options(const Arguments& arguments) {
  WorkerOptions options{std::filesystem::absolute(arguments.database())};
  options.keep_weights = !arguments.has(no_weights_option.name);
  if (const auto seconds = arguments.number(checkpoint_option.name, 0, 1'000'000)) {
    options.checkpoint_seconds = static_cast<double>(*seconds);
  }
  return options;
}

inline PlannedCall planned_call(const Arguments& arguments, const Registry& registry,
                                uint32_t threads) {
  const ExperimentSource source =
      read_experiment(arguments.operands()[0], arguments.all(set_option.name));
  return {make_plan(source, registry), own_plugin_folders(arguments.all(plugins_option.name)),
          arguments.database(), threads};
}

// A command that starts workers and writes the database.
template <int (*command)(const Arguments&)>
int stoppable(const Arguments& arguments) {
  return until_stopped(
      [&] { return explaining_faults(arguments.database(), [&] { return command(arguments); }); });
}

}  // namespace antipode::host
