#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include "host/cli/command.hpp"
#include "host/plugins/runtime.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {

inline constexpr Option foreground_threads_option{"threads", "N",
                                                  "Threads to use (default: all cores)"};

// For a command that runs plugins in its own process: their logs and progress go to standard error.
struct ForegroundRuntime : Runtime {
  explicit ForegroundRuntime(const Arguments& arguments)
      : Runtime(arguments.threads().value_or(available_cores())) {
    log = [](std::string_view line) { fmt::print(stderr, "{}\n", printable(std::string(line))); };
    if (isatty(STDERR_FILENO) == 0) return;
    progress = [](std::string_view activity, uint64_t done, uint64_t total) {
      const bool under_way = done + 1 < total;
      fmt::print(stderr, "\033[K{}\r",
                 under_way ? fmt::format("{}: {}%", activity, 100 * done / total) : "");
      return true;
    };
  }
};

}  // namespace antipode::host
