// The stored record of a run. Workers, Slurm tasks and `recommend` all start from it, and never
// from the experiment file.
#pragma once

#include <map>
#include <string>
#include <vector>
#include "host/experiment/plan.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

// One of the runs of a configuration.
struct Replicate {
  uint32_t repeat = 0;  // each from 1, or 0 where the split has no `repeats` or `folds`
  uint32_t fold = 0;
  uint64_t seed = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison.
  auto operator<=>(const Replicate&) const = default;
};

Replicate replicate_of(const SplitSpec& split, uint64_t seed);

// The code and the files that a run's settings named when it was planned.
struct Inputs {
  int results_version = host::results_version;
  std::filesystem::path experiment_file;
  std::filesystem::path database_folder;
  std::vector<std::filesystem::path> plugin_folders;  // the user's own
  std::map<std::string, PluginBuild> plugins;         // by Plugin::full_name
  Resolver::Files files;
  Resolver::Paths paths;
  std::string data_stamp;
  // What the sampler asks for beside the graph, and the Dataset's extras_digest.
  bool with_dislikes = false;
  bool with_times = false;
  std::string extras_digest;
  // Release 0.1.0 stored no paths of plugins, no files and no stamp, and had other rules for data.
  bool from_first_release = false;

  // By the plugins' names, as the columns `plugins` and `builds` show them.
  Json binaries() const;
  Json builds() const;
};

// All that it takes to do a run, or to use its weights.
struct Specification {
  std::string params;  // as in Cell
  Replicate replicate;
  std::vector<std::string> metrics;  // to score, beside the one in `params`
  Inputs inputs;
};

// Each needs only its own plugins in the registry. Throws InputError.
PlannedData data_of(const Specification& specification, const Registry& registry);
RunSpec model_of(const Specification& specification, const Registry& registry);  // no sampler
RunSpec run_of(const Specification& specification, const Registry& registry);

// The same inputs where a new call would look for them: by today's environment variables, and in
// the project's new place if it has moved or been copied together with its database.
Inputs where_they_are_now(Inputs inputs, const std::filesystem::path& database);

// The files that it reads.
std::vector<std::filesystem::path> data_files(const DatasetSpec& dataset);
// While this stays the same, the data does, and need not be read to find that out.
std::string data_stamp(const DatasetSpec& dataset);

// The database keeps Inputs as this JSON, so a member that is added needs a default.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(PluginBuild, path, digest, numerics, commit, dirty,
                                                dependencies)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FileValue, path, digest, written)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Inputs, results_version, experiment_file,
                                                database_folder, plugin_folders, plugins, files,
                                                paths, data_stamp, with_dislikes, with_times,
                                                extras_digest, from_first_release)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Replicate, repeat, fold, seed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Specification, params, replicate, metrics, inputs)

}  // namespace antipode::host
