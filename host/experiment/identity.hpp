#pragma once

#include <map>
#include <string>
#include "host/system/json.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

// A hash of all that decides the run's weights, chosen epoch and scores, and of nothing else.
std::string run_identity(const RunSpec& run, const std::string& dataset_digest);

// What a plugin declares if it computes what its binary did in release 0.1.0, which knew no
// numerics.
inline constexpr const char* first_release_numerics = "antipode-0.1.0";

// What counted in that release's identities, and no longer does.
struct FirstReleaseRun {
  std::map<std::string, std::string> binaries;  // by Plugin::full_name
  double temperature;                           // even where the loss had no use for it

  bool operator<(const FirstReleaseRun& other) const {
    return std::tie(binaries, temperature) < std::tie(other.binaries, other.temperature);
  }
};
FirstReleaseRun first_release_run(const Json& binaries, const std::string& params);

std::string first_release_identity(const RunSpec& run, const std::string& dataset_digest,
                                   const FirstReleaseRun& then);

}  // namespace antipode::host
