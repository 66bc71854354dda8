#include "host/experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "antipode/parameter.hpp"
#include "host/experiment/checked_value.hpp"
#include "host/experiment/plan.hpp"
#include "host/experiment/sections.hpp"
#include "host/experiment/tables.hpp"

namespace antipode::host {
namespace {

Entry section_of(const Entry& file, const std::string& key) {
  const Entry* section = file.find(key);
  return section != nullptr ? *section : Entry{key, file.place};
}

std::vector<Ingredient> ingredients_of(const Entry& file, Kind kind,
                                       const Surroundings& surroundings) {
  const Entry* tables = file.find(kind_name(kind));
  if (tables == nullptr) {
    if (kind == Kind::sampler) return {};
    file.place.refuse(fmt::format("the experiment needs a [[{}]] table", kind_name(kind)));
  }
  std::vector<Ingredient> ingredients;
  for (const Entry& table : plugin_tables(*tables)) {
    const Grid grid(table, table_schema(table, kind, surroundings.registry), surroundings);
    ingredients.push_back({table, table_label(table), grid});
    if (kind == Kind::sampler && ingredients.back().label == no_sampler_label) {
      table.place_of("label").refuse(fmt::format(
          "the label '{}' marks the models that take no sampler: give another", no_sampler_label));
    }
  }
  return ingredients;
}

std::vector<std::string> labels_of(const std::vector<Ingredient>& ingredients) {
  std::vector<std::string> labels;
  labels.reserve(ingredients.size());
  for (const Ingredient& ingredient : ingredients) labels.push_back(ingredient.label);
  return labels;
}

std::vector<uint64_t> checked_seeds(const Entry* list) {
  if (list == nullptr) return {RunSpec().seed};
  const antipode_parameter declared = Parameter::integer("seeds", 0, "").within(0).abi();
  std::vector<uint64_t> seeds;
  std::set<uint64_t> seen;
  for (const Entry& entry : checked_elements(*list)) {
    seeds.push_back(std::get<int64_t>(checked_value(entry, declared).held));
    if (!seen.insert(seeds.back()).second) {
      entry.place.refuse(fmt::format("'seeds' lists {} twice", seeds.back()));
    }
  }
  if (list->form != Entry::Form::list && seeds[0] > 1) {
    list->place.refuse(fmt::format(
        "'seeds' = {0} could be a count or a seed: list the seeds, as in [{0}] or [1, 2, 3]",
        seeds[0]));
  }
  return seeds;
}

bool trains(const Ingredient& model) { return model.grid.plugin()->can(ANTIPODE_TRAIN); }

bool runs_with(const Ingredient& sampler, const Ingredient& model) {
  return trains(model) && admits(sampler, "models", model.label);
}

void check_labels(const Entry* listed, const std::vector<Ingredient>& tables, const char* what) {
  if (listed == nullptr) return;
  const std::vector<std::string> labels = labels_of(tables);
  for (const Entry& label : checked_elements(*listed)) checked_choice(label, labels, what);
}

void check_models_key(const Ingredient& sampler, const std::vector<Ingredient>& models) {
  const Entry* listed = sampler.table.find("models");
  if (listed == nullptr) return;
  check_labels(listed, models, "model's label");
  if (std::ranges::none_of(models, [&](const auto& model) { return runs_with(sampler, model); })) {
    listed->place.refuse(
        fmt::format("sampler '{}' would never run: none of its 'models' trains", sampler.label));
  }
}

void check_datasets_key(const Ingredient& sampler, const std::vector<Ingredient>& datasets) {
  const Entry* listed = sampler.table.find("datasets");
  if (listed == nullptr) return;
  // A --set that chooses other data sets may leave some of the file's samplers without any.
  const bool replaced = std::ranges::any_of(datasets, [](const Ingredient& dataset) {
    return dataset.table.place_of(naming_key(dataset.table)).line == 0;
  });
  if (!replaced) return check_labels(listed, datasets, "data set's label");
  for (const Entry& label : checked_elements(*listed)) checked_name(label);
}

void check_needs(const Ingredient& sampler, const Ingredient& model) {
  std::vector<std::string> missing = sampler.grid.plugin()->needs();
  std::erase_if(missing, [&](const std::string& need) { return model.grid.plugin()->can(need); });
  if (missing.empty()) return;
  sampler.table.place_of("plugin").refuse(
      fmt::format("sampler '{}' needs {}, which model '{}' ({}) lacks; list in its 'models' "
                  "those that it can run with",
                  sampler.label, fmt::join(missing, " and "), model.label,
                  model.table.place_of("plugin").text()));
}

std::vector<Partner> partners_of(const Ingredient& model, const std::vector<Ingredient>& samplers,
                                 const Surroundings& surroundings) {
  std::vector<Partner> partners;
  for (size_t n = 0; n < samplers.size(); ++n) {
    if (!runs_with(samplers[n], model)) continue;
    check_needs(samplers[n], model);
    partners.push_back({n, Grid(section_of(samplers[n].table, "model"),
                                parameters_schema(*model.grid.plugin()), surroundings)});
  }
  return partners;
}

// Of one model's partners and their settings, on one data set.
double ways_to_train(const Experiment& experiment, size_t model, const Ingredient& dataset) {
  double ways = 0;
  for (const Partner& partner : experiment.partners[model]) {
    const Ingredient& sampler = experiment.samplers[partner.sampler];
    if (admits(sampler, "datasets", dataset.label)) {
      ways += sampler.grid.size() * partner.model_changes.size();
    }
  }
  if (ways > 0) return ways;
  const Ingredient& source = experiment.models[model];
  source.table.place.refuse(fmt::format(
      "model '{}' trains, and no [[sampler]] runs with it{}", source.label,
      experiment.partners[model].empty() ? "" : fmt::format(" on '{}'", dataset.label)));
}

double variant_count(const std::vector<Ingredient>& ingredients) {
  double count = 0;
  for (const Ingredient& ingredient : ingredients) count += ingredient.grid.size();
  return count;
}

void check_matrix_size(double runs, const Place& file) {
  if (runs <= max_cells) return;
  file.refuse(
      fmt::format("the matrix has {:.15g} runs or more, and the limit is {}: shorten its "
                  "axes or seeds, or divide it among several files",
                  runs, max_cells));
}

}  // namespace

bool admits(const Ingredient& sampler, const char* key, const std::string& label) {
  const Entry* listed = sampler.table.find(key);
  return listed == nullptr || std::ranges::any_of(listed->elements(), [&](const Entry& each) {
           return *each.as<std::string>() == label;
         });
}

Experiment::Experiment(const Entry& file, const Surroundings& surroundings)
    : datasets(ingredients_of(file, Kind::dataset, surroundings)),
      models(ingredients_of(file, Kind::model, surroundings)),
      samplers(ingredients_of(file, Kind::sampler, surroundings)),
      split_table(section_of(file, "split")),
      split(split_table, split_schema(), surroundings),
      train(section_of(file, "train"), train_schema(), surroundings),
      eval(eval_spec(section_of(file, "eval"), surroundings)),
      baseline(samplers.empty() ? no_sampler_label : samplers.front().label),
      seeds(checked_seeds(file.find("seeds"))) {
  if (file.find("name") == nullptr) {
    file.place.refuse("the experiment needs a 'name', above the first table");
  }
  name = checked_name(*file.find("name"));
  if (const Entry* label = file.find("baseline")) {
    baseline = samplers[checked_choice(*label, labels_of(samplers), "sampler's label")].label;
  }
  if (const Entry* seconds = file.find("timeout")) {
    const antipode_parameter declared = Parameter::real("timeout", 0, "").within(0, 1e9).abi();
    timeout = std::get<double>(checked_value(*seconds, declared).held);
  }
  for (const Ingredient& sampler : samplers) {
    check_models_key(sampler, models);
    check_datasets_key(sampler, datasets);
    check_is_table(section_of(sampler.table, "model"));
  }

  const double repeats = train.size() * static_cast<double>(seeds.size());
  double runs = 0;
  for (size_t m = 0; m < models.size(); ++m) {
    partners.push_back(partners_of(models[m], samplers, surroundings));
    for (const Ingredient& dataset : datasets) {
      const double ways = trains(models[m]) ? ways_to_train(*this, m, dataset) * repeats : 1;
      runs += dataset.grid.size() * split.size() * models[m].grid.size() * ways;
      check_matrix_size(runs, file.place);
    }
  }
  // These are expanded, to be checked, even if no model trains.
  check_matrix_size(std::max(variant_count(samplers), train.size()), file.place);
}

}  // namespace antipode::host
