#include "host/slurm/frozen_plan.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExperimentSource, path, text, overrides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Origin, source, plugin_folders)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrozenRun, cell, identity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrozenPlan, origin, tasks)

constexpr const char* frozen_plan_format = "antipode plan 1";

void write_frozen_plan(const std::filesystem::path& file, const FrozenPlan& plan) {
  write_file_atomically(file, nlohmann::json{{frozen_plan_format, plan}}.dump(1));
}

FrozenPlan read_frozen_plan(const std::filesystem::path& file) try {
  return nlohmann::json::parse(read_file(file)).at(frozen_plan_format);
} catch (const nlohmann::json::exception& error) {
  throw InputError(
      fmt::format("{} is no plan that this release submitted ({})", file.string(), error.what()));
}

}  // namespace antipode::host
