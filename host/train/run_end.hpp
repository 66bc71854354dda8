#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include "host/train/outcome.hpp"

namespace antipode::host {

// The database holds all but `queued`, which Slurm tells.
enum class Status { done, running, queued, interrupted, failed, missing };

inline constexpr std::array<std::string_view, 6> status_names{"done",        "running", "queued",
                                                              "interrupted", "failed",  "missing"};

inline std::string name_of(Status status) {
  return std::string(status_names.at(static_cast<size_t>(status)));
}

inline Status status_named(std::string_view name) {
  return static_cast<Status>(std::ranges::find(status_names, name) - status_names.begin());
}

// How one attempt at a run has ended.
struct RunEnd {
  Status status = Status::failed;
  std::string error = {};
  Outcome outcome = {};
  bool only_scored = false;  // it has scored the stored weights, and the outcome has nothing else
  double wall_s = 0;
  double peak_rss_mb = 0;
  uint32_t threads = 0;
  std::string log = {};

  void serialize(auto& archive) {
    archive(status, error, outcome, only_scored, wall_s, peak_rss_mb, threads, log);
  }
};

}  // namespace antipode::host
