#pragma once

#include <map>
#include <string>
#include "host/train/spec.hpp"

namespace antipode::host {

// A hash of all that decides the run's weights, chosen epoch and scores, and of nothing else.
std::string run_identity(const RunSpec& run, const std::string& dataset_digest);

// What a plugin declares if it computes what its binary did in release 0.1.0, which knew no
// numerics.
inline constexpr const char* first_release_numerics = "antipode-0.1.0";

// The identity that that release gave the run, with these digests by Plugin::full_name.
std::string first_release_identity(const RunSpec& run, const std::string& dataset_digest,
                                   const std::map<std::string, std::string>& binaries);

}  // namespace antipode::host
