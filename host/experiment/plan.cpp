#include "host/experiment/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "host/experiment/datasets.hpp"
#include "host/experiment/experiment.hpp"
#include "host/experiment/overrides.hpp"
#include "host/experiment/sections.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr uintmax_t max_file_bytes = 1U << 20U;

// Remembers which table gave each set of labels and settings.
class Claims {
 public:
  // False if the same table gave it before, along an axis that has no effect here. Two tables that
  // give the same are refused.
  bool is_new(const std::string& settings, const Ingredient& source) {
    const auto [claim, added] = sources_.try_emplace({source.label, settings}, &source);
    if (claim->second != &source) {
      source.table.place.refuse(fmt::format(
          "{} '{}' repeats the label and settings of the one at {}: change or remove one",
          source.table.key, source.label, claim->second->table.place.text()));
    }
    return added;
  }

 private:
  std::map<std::pair<std::string, std::string>, const Ingredient*> sources_;
};

struct DataVariant {
  PlannedData data;
  JsonFields params;
};

// A sampler with one value on each axis.
struct SamplerVariant {
  Configured configured;
  std::string params;
  std::optional<int64_t> negatives;
};

// What runs on each data set, for each seed.
struct Recipe {
  Cell cell;
  JsonFields params;
};

std::vector<DataVariant> data_variants(const Experiment& experiment,
                                       const Surroundings& surroundings) {
  const bool needs_validation =
      experiment.eval.select == Select::validation &&
      std::ranges::any_of(experiment.partners, [](const auto& each) { return !each.empty(); });
  const std::vector<Combination> splits = experiment.split.combinations();
  std::vector<DataVariant> variants;
  Claims claims;
  for (const Ingredient& source : experiment.datasets) {
    for (const Combination& combination : source.grid.combinations()) {
      const ResolvedDataset dataset = resolve_dataset(source.table, combination, surroundings);
      for (const Combination& each : splits) {
        const SplitSpec split = split_spec(each);
        if (needs_validation && split.validation == 0 && dataset.spec.validation.empty()) {
          experiment.split_table.place_of("validation")
              .refuse(
                  "validation = 0 leaves nothing to choose the epoch on: hold out a share, or "
                  "set eval.select to \"last\"");
        }
        const std::string cut = split_params(split, dataset.spec);
        if (!claims.is_new(dataset.params + cut, source)) continue;
        variants.push_back(
            {{source.label, dataset.spec, split}, {{"dataset", dataset.params}, {"split", cut}}});
      }
    }
  }
  return variants;
}

// Expands the models, their samplers and the axes of [train].
class Recipes {
 public:
  explicit Recipes(const Experiment& experiment) : experiment_(experiment) {
    Claims claims;
    for (const Ingredient& source : experiment.models) {
      for (const Combination& model : models_.emplace_back(source.grid.combinations())) {
        claims.is_new(json_object(model.fields()), source);
      }
    }
    for (const Ingredient& source : experiment.samplers) {
      samplers_.emplace_back();
      for (Combination& each : source.grid.combinations()) {
        const auto negatives = each.take<int64_t>("negatives");
        samplers_.back().push_back({each.configured(), json_object(each.fields()), negatives});
      }
    }
    for (const Combination& each : experiment.train.combinations()) {
      trainings_.push_back(train_spec(each));
    }
  }

  std::vector<Recipe> on(const std::string& dataset_label) const {
    std::vector<Recipe> recipes;
    Claims claims;
    for (size_t m = 0; m < models_.size(); ++m) {
      const std::string& label = experiment_.models[m].label;
      for (const Combination& model : models_[m]) {
        if (experiment_.partners[m].empty()) recipes.push_back(untrained(label, model));
        for (const Partner& partner : experiment_.partners[m]) {
          if (!admits(experiment_.samplers[partner.sampler], "datasets", dataset_label)) continue;
          for (Combination changed : partner.model_changes.combinations()) {
            changed.plugin = model.plugin;
            changed.settings.insert(model.settings.begin(), model.settings.end());
            add_trainings(untrained(label, changed), partner.sampler, claims, recipes);
          }
        }
      }
    }
    for (Recipe& recipe : recipes) recipe.params["eval"] = eval_params(recipe.cell.run);
    return recipes;
  }

 private:
  Recipe untrained(const std::string& label, const Combination& model) const {
    const RunSpec run{model.configured(), std::nullopt, {}, experiment_.eval};
    return {{0, label, no_sampler_label, "", run},
            {{"model", json_object(model.fields())},
             {"sampler", json_object({})},
             {"train", train_params(run)}}};
  }

  void add_trainings(const Recipe& start, size_t table, Claims& claims,
                     std::vector<Recipe>& recipes) const {
    const Ingredient& source = experiment_.samplers[table];
    for (const SamplerVariant& sampler : samplers_[table]) {
      for (const TrainSpec& train : trainings_) {
        Recipe recipe = start;
        RunSpec& run = recipe.cell.run;
        recipe.cell.sampler_label = source.label;
        run.sampler = sampler.configured;
        run.train = train;
        run.train.negatives = static_cast<uint32_t>(sampler.negatives.value_or(train.negatives));
        recipe.params["sampler"] = sampler.params;
        recipe.params["train"] = train_params(run);
        if (claims.is_new(recipe.params["model"] + sampler.params + recipe.params["train"] +
                              recipe.cell.model_label,
                          source)) {
          recipes.push_back(std::move(recipe));
        }
      }
    }
  }

  const Experiment& experiment_;
  std::vector<std::vector<Combination>> models_;  // these two by table
  std::vector<std::vector<SamplerVariant>> samplers_;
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
  const Surroundings surroundings{registry, source.path.parent_path()};
  const Experiment experiment(file, surroundings);

  Plan plan{experiment.name, experiment.baseline, source, {}, {}, experiment.timeout};
  const std::vector<DataVariant> variants = data_variants(experiment, surroundings);
  const Recipes recipes(experiment);
  std::map<std::string, std::vector<Recipe>> by_label;
  for (const DataVariant& variant : variants) {
    std::vector<Recipe>& of_label = by_label[variant.data.label];
    if (of_label.empty()) of_label = recipes.on(variant.data.label);
    for (Recipe recipe : of_label) {
      recipe.params.insert(variant.params.begin(), variant.params.end());
      recipe.cell.params = json_object(recipe.params);
      recipe.cell.data = plan.data.size();
      for (const uint64_t seed : experiment.seeds) {
        plan.cells.emplace_back(recipe.cell).run.seed = seed;
        if (!recipe.cell.run.sampler) break;
      }
    }
    plan.data.push_back(variant.data);
  }
  return plan;
}

}  // namespace antipode::host
