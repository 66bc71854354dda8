#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/data/dataset.hpp"
#include "host/data/spec.hpp"
#include "host/experiment/resolver.hpp"
#include "host/plugins/registry.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

inline constexpr size_t max_cells = 100'000;
inline constexpr const char* no_sampler_label = "none";

// An experiment file, as one call reads it.
struct ExperimentSource {
  std::filesystem::path path;  // absolute; relative paths in the text start from its folder
  std::string text;
  std::vector<std::string> overrides;  // each KEY=VALUE, from --set
};

// A data set with one value on each of its axes and the split's, and one repeat and fold.
struct PlannedData {
  std::string label;
  DatasetSpec dataset;
  SplitSpec split;
};

// One run of the matrix.
struct Cell {
  size_t data;  // in Plan::data
  std::string model_label;
  std::string sampler_label;  // "none" for a model that takes no sampler
  // The resolved settings without the seed, as canonical JSON with the keys dataset, split, model,
  // sampler, train and eval. Of the metrics it holds the first, as eval.metric. Settings that have
  // no effect are left out: a model that does not train has {} for sampler and train, and only
  // `cold` and `metric` in eval. train.negatives is the number in effect, which may be the
  // sampler's own or the loss's default.
  std::string params;
  RunSpec run;
};

struct Plan {
  std::string name;
  std::string baseline;  // a sampler's label; "none" if there is no sampler
  ExperimentSource source;
  std::vector<PlannedData> data;
  std::vector<Cell> cells;  // by data, then in the file's order; the seed changes fastest
  double timeout = 0;       // seconds that one run may take; 0 for no limit
  Resolver::Paths variable_paths = {};
  std::vector<std::string> notes = {};  // for the user
};

// Both throw InputError, with the file, line and cause.
ExperimentSource read_experiment(const std::filesystem::path& path,
                                 std::vector<std::string> overrides);
Plan make_plan(const ExperimentSource& source, const Registry& registry);

}  // namespace antipode::host
