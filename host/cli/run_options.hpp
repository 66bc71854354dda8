// What `run` and `submit` share.
#pragma once

#include "host/cli/command.hpp"
#include "host/schedule/campaign.hpp"
#include "host/schedule/signals.hpp"

namespace antipode::host {

inline constexpr Option checkpoint_option{
    "checkpoint-every", "SECONDS", "Time between checkpoints; 0 for each step (default: 60)"};
inline constexpr Option no_weights_option{"no-weights", nullptr,
                                          "Keeps no weights of finished runs"};

inline WorkerOptions worker_options(const Arguments& arguments) {
  WorkerOptions options{RunFiles::weights(arguments.database()),
                        RunFiles::checkpoints(arguments.database())};
  options.keep_weights = !arguments.has(no_weights_option.name);
  if (const auto seconds = arguments.number(checkpoint_option.name, 0, 1'000'000)) {
    options.checkpoint_seconds = static_cast<double>(*seconds);
  }
  return options;
}

inline Campaign campaign_of(const Arguments& arguments, const Registry& registry,
                            const Capacity& capacity) {
  const ExperimentSource source =
      read_experiment(arguments.operands()[0], arguments.all(set_option.name));
  return {make_plan(source, registry), own_plugin_folders(arguments.all(plugins_option.name)),
          capacity};
}

// A command that starts workers and writes the database.
template <int (*command)(const Arguments&)>
int stoppable(const Arguments& arguments) {
  return until_stopped(
      [&] { return explaining_faults(arguments.database(), [&] { return command(arguments); }); });
}

}  // namespace antipode::host
