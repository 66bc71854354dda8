// The options that `run` and `submit` share.
#pragma once

#include "host/cli/command.hpp"
#include "host/schedule/worker.hpp"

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

}  // namespace antipode::host
