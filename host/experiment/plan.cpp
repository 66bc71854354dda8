#include "host/experiment/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/experiment/data_keys.hpp"
#include "host/experiment/datasets.hpp"
#include "host/experiment/experiment.hpp"
#include "host/experiment/overrides.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/experiment/value_json.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr uintmax_t max_file_bytes = 1U << 20U;

// Remembers which table gave each set of labels and settings.
class Duplicates {
 public:
  // False if the same table gave it before, along an axis that has no effect here. Two tables that
  // give the same are refused.
  bool is_new(const std::string& settings, const PluginTable& source) {
    const auto [first, added] = sources_.try_emplace({source.label, settings}, &source);
    if (first->second != &source) {
      source.table.place.refuse(fmt::format(
          "{} '{}' repeats the label and settings of the one at {}: change or remove one",
          source.table.key, source.label, first->second->table.place.text()));
    }
    return added;
  }

 private:
  std::map<std::pair<std::string, std::string>, const PluginTable*> sources_;
};

struct DataPoint {
  PlannedData data;
  Json params;
};

// A sampler with one value on each axis.
struct SamplerPoint {
  Configured configured;
  Json params;
  std::optional<int64_t> negatives;
};

// What runs on each data set, for each seed.
struct Method {
  Cell cell;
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
  const bool needs_validation =
      experiment.eval.select == Select::validation &&
      std::ranges::any_of(experiment.pairings, [](const auto& each) { return !each.empty(); });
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

// Expands the models, their samplers and the axes of [train].
class Methods {
 public:
  explicit Methods(const Experiment& experiment) : experiment_(experiment) {
    Duplicates duplicates;
    for (const PluginTable& source : experiment.models) {
      for (const Combination& model : models_.emplace_back(source.grid.combinations())) {
        duplicates.is_new(json_text(json_of(model.configured())), source);
      }
    }
    for (const PluginTable& source : experiment.samplers) {
      samplers_.emplace_back();
      for (Combination& each : source.grid.combinations()) {
        const auto negatives = each.take<int64_t>("negatives");
        samplers_.back().push_back({each.configured(), json_of(each.configured()), negatives});
      }
    }
    for (const Combination& each : experiment.train.combinations()) {
      trainings_.push_back(train_spec(each));
    }
  }

  std::vector<Method> on(const std::string& dataset_label) const {
    std::vector<Method> methods;
    Duplicates duplicates;
    for (size_t m = 0; m < models_.size(); ++m) {
      const std::string& label = experiment_.models[m].label;
      for (const Combination& model : models_[m]) {
        if (experiment_.pairings[m].empty()) methods.push_back(untrained(label, model));
        for (const Pairing& pairing : experiment_.pairings[m]) {
          if (!admits(experiment_.samplers[pairing.sampler], "datasets", dataset_label)) continue;
          for (Combination changed : pairing.model_changes.combinations()) {
            changed.plugin = model.plugin;
            changed.settings.insert(model.settings.begin(), model.settings.end());
            add_trainings(untrained(label, changed), pairing.sampler, duplicates, methods);
          }
        }
      }
    }
    for (Method& method : methods) method.params["eval"] = eval_params(method.cell.run);
    return methods;
  }

 private:
  Method untrained(const std::string& label, const Combination& model) const {
    const RunSpec run{model.configured(), std::nullopt, {}, experiment_.eval};
    Method method{{0, label, no_sampler_label, "", run}, {}};
    method.params["model"] = json_of(run.model);
    method.params["sampler"] = method.params["train"] = Json::object();
    return method;
  }

  void add_trainings(const Method& start, size_t table, Duplicates& duplicates,
                     std::vector<Method>& methods) const {
    const PluginTable& source = experiment_.samplers[table];
    for (const SamplerPoint& sampler : samplers_[table]) {
      for (const TrainSpec& train : trainings_) {
        Method method = start;
        RunSpec& run = method.cell.run;
        method.cell.sampler_label = source.label;
        run.sampler = sampler.configured;
        run.train = train;
        run.train.negatives = static_cast<uint32_t>(sampler.negatives.value_or(train.negatives));
        method.params["sampler"] = sampler.params;
        method.params["train"] = train_params(run);
        if (duplicates.is_new(json_text(method.params) + method.cell.model_label, source)) {
          methods.push_back(std::move(method));
        }
      }
    }
  }

  const Experiment& experiment_;
  std::vector<std::vector<Combination>> models_;  // these two by table
  std::vector<std::vector<SamplerPoint>> samplers_;
  std::vector<TrainSpec> trainings_;
};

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
  const Methods methods(experiment);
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
        if (!method.cell.run.sampler) break;
      }
    }
    plan.data.push_back(point.data);
  }
  plan.variable_paths = resolver.variable_paths();
  return plan;
}

}  // namespace antipode::host
