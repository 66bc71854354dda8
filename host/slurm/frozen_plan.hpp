#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/store/catalog.hpp"

namespace antipode::host {

struct FrozenRun {
  size_t cell;
  std::string identity;
};

// What the tasks of a job array do, whatever happens to the experiment file after it is submitted.
struct FrozenPlan {
  Origin origin;
  std::vector<std::vector<FrozenRun>> tasks;
};

void write_frozen_plan(const std::filesystem::path& file, const FrozenPlan& plan);
// Throws InputError.
FrozenPlan read_frozen_plan(const std::filesystem::path& file);

}  // namespace antipode::host
