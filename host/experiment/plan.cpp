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

// A model or sampler with one value on each axis.
struct PluginVariant {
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

// For each table, its variants.
std::vector<std::vector<PluginVariant>> plugin_variants(const std::vector<Ingredient>& sources) {
  std::vector<std::vector<PluginVariant>> variants;
  for (const Ingredient& source : sources) {
    variants.emplace_back();
    for (Combination& each : source.grid.combinations()) {
      const bool samples = each.plugin->kind() == Kind::sampler;
      const auto negatives = samples ? each.take<int64_t>("negatives") : std::nullopt;
      variants.back().push_back({each.configured(), json_object(each.fields()), negatives});
    }
  }
  return variants;
}

// The ways to train one model: samplers times the axes of [train].
void add_trainings(const Recipe& untrained, const Ingredient& source,
                   const std::vector<PluginVariant>& samplers,
                   const std::vector<TrainSpec>& trainings, Claims& claims,
                   std::vector<Recipe>& recipes) {
  for (const PluginVariant& sampler : samplers) {
    for (const TrainSpec& train : trainings) {
      Recipe recipe = untrained;
      RunSpec& run = recipe.cell.run;
      recipe.cell.sampler_label = source.label;
      run.sampler = sampler.configured;
      run.train = train;
      run.train.negatives = static_cast<uint32_t>(sampler.negatives.value_or(train.negatives));
      recipe.params["sampler"] = sampler.params;
      recipe.params["train"] = train_params(run);
      if (claims.is_new(sampler.params + recipe.params["train"], source)) {
        recipes.push_back(std::move(recipe));
      }
    }
  }
}

std::vector<Recipe> recipes_of(const Experiment& experiment) {
  const auto models = plugin_variants(experiment.models);
  const auto samplers = plugin_variants(experiment.samplers);
  std::vector<TrainSpec> trainings;
  for (const Combination& each : experiment.train.combinations()) {
    trainings.push_back(train_spec(each));
  }
  std::vector<Recipe> recipes;
  Claims model_claims;
  for (size_t m = 0; m < models.size(); ++m) {
    const Ingredient& source = experiment.models[m];
    for (const PluginVariant& model : models[m]) {
      model_claims.is_new(model.params, source);
      const RunSpec run{model.configured, std::nullopt, {}, experiment.eval};
      const Recipe untrained{
          {0, source.label, no_sampler_label, "", run},
          {{"model", model.params}, {"sampler", json_object({})}, {"train", train_params(run)}}};
      if (experiment.partners[m].empty()) recipes.push_back(untrained);
      Claims claims;
      for (const size_t s : experiment.partners[m]) {
        add_trainings(untrained, experiment.samplers[s], samplers[s], trainings, claims, recipes);
      }
    }
  }
  for (Recipe& recipe : recipes) recipe.params["eval"] = eval_params(recipe.cell.run);
  return recipes;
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
  const Surroundings surroundings{registry, source.path.parent_path()};
  const Experiment experiment(file, surroundings);

  Plan plan{experiment.name, experiment.baseline, source, {}, {}, experiment.timeout};
  const std::vector<DataVariant> variants = data_variants(experiment, surroundings);
  const std::vector<Recipe> recipes = recipes_of(experiment);
  for (const DataVariant& variant : variants) {
    for (Recipe recipe : recipes) {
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
