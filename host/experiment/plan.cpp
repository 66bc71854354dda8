#include "host/experiment/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/experiment/data_keys.hpp"
#include "host/experiment/datasets.hpp"
#include "host/experiment/experiment.hpp"
#include "host/experiment/overrides.hpp"

#include "host/experiment/methods.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr uintmax_t max_file_bytes = 1U << 20U;

struct DataPoint {
  PlannedData data;
  Json params;
};

void add_splits(DataPoint point, std::vector<DataPoint>& points) {
  SplitSpec& split = point.data.split;
  for (split.repeat = 0; split.repeat < split.repeats; ++split.repeat) {
    for (split.fold = 0; split.fold < std::max(split.folds, 1U); ++split.fold)
      points.push_back(point);
  }
}

std::vector<DataPoint> data_points(const Experiment& experiment, const Resolver& resolver) {
  const bool needs_validation = experiment.eval.select == Select::validation &&
                                std::ranges::any_of(experiment.models, trains);
  const std::vector<Combination> splits = experiment.split.combinations();
  std::vector<DataPoint> points;
  Duplicates duplicates;
  for (const PluginTable& source : experiment.datasets) {
    for (const Combination& combination : source.grid.combinations()) {
      const ResolvedDataset dataset = resolve_dataset(source.table, combination, resolver);
      for (const Combination& each : splits) {
        const SplitSpec split = split_spec(each);
        if (needs_validation && !has_given_validation(dataset.spec, split) &&
            !cuts_validation(dataset.spec, split)) {
          experiment.split_table.place_of("validation")
              .refuse(
                  "validation = 0 leaves nothing to choose the epoch on: hold out a share, or "
                  "set eval.select to \"last\"");
        }
        Json params{{"dataset", dataset.params}, {"split", split_params(split, dataset.spec)}};
        if (!duplicates.is_new(json_text(params), source)) continue;
        add_splits({{source.label, dataset.spec, split}, std::move(params)}, points);
      }
    }
  }
  return points;
}

}  // namespace

ExperimentSource read_experiment(const std::filesystem::path& path,
                                 std::vector<std::string> overrides) {
  std::error_code unknown;
  if (const uintmax_t size = file_size(path, unknown); !unknown && size > max_file_bytes) {
    throw InputError(
        fmt::format("{}: over 1 MiB, which is too large for an experiment file", path.string()));
  }
  std::string text = read_file(path);
  return {absolute(path), std::move(text), std::move(overrides)};
}

Plan make_plan(const ExperimentSource& source, const Registry& registry) {
  Entry file = parse_document(source.text, source.path.string());
  file_schema().check_keys(file);
  for (const std::string& each : source.overrides) apply_override(file, each, registry);
  const Resolver resolver(registry, source.path.parent_path());
  const Experiment experiment(file, resolver);

  Plan plan{experiment.name, experiment.baseline, source, {}, {}, experiment.timeout};
  const std::vector<DataPoint> points = data_points(experiment, resolver);
  Methods methods(experiment, resolver);
  std::map<std::string, std::vector<Method>> by_label;
  for (const DataPoint& point : points) {
    std::vector<Method>& of_label = by_label[point.data.label];
    if (of_label.empty()) of_label = methods.on(point.data.label);
    for (Method method : of_label) {
      method.params.update(point.params);
      method.cell.params = json_text(method.params);
      method.cell.data = plan.data.size();
      for (const uint64_t seed : experiment.seeds) {
        plan.cells.emplace_back(method.cell).run.seed = seed;
        if (!method.cell.run.trains()) break;
      }
    }
    plan.data.push_back(point.data);
  }
  plan.variable_paths = resolver.variable_paths();
  plan.notes = methods.notes();
  return plan;
}

}  // namespace antipode::host
