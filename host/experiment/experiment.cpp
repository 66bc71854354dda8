#include "host/experiment/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "antipode/parameter.hpp"
#include "host/experiment/checked_value.hpp"
#include "host/experiment/data_keys.hpp"
#include "host/experiment/plan.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/experiment/tables.hpp"

namespace antipode::host {
namespace {

Entry section_of(const Entry& file, const std::string& key) {
  const Entry* section = file.find(key);
  return section != nullptr ? *section : Entry{key, file.place};
}

std::vector<PluginTable> checked_tables(const Entry& file, Kind kind, const Resolver& resolver) {
  const Entry* tables = file.find(kind_name(kind));
  if (tables == nullptr) {
    if (kind == Kind::sampler) return {};
    file.place.refuse(fmt::format("the experiment needs a [[{}]] table", kind_name(kind)));
  }
  std::vector<PluginTable> checked;
  for (const Entry& table : plugin_tables(*tables)) {
    const Grid grid(table, table_schema(table, kind, resolver.registry()), resolver);
    checked.push_back({table, table_label(table), grid});
    if (kind == Kind::sampler && checked.back().label == no_sampler_label) {
      table.place_of("label").refuse(fmt::format(
          "the label '{}' marks the models that take no sampler: give another", no_sampler_label));
    }
  }
  return checked;
}

std::vector<std::string> labels_of(const std::vector<PluginTable>& checked) {
  std::vector<std::string> labels;
  labels.reserve(checked.size());
  for (const PluginTable& each : checked) labels.push_back(each.label);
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

bool runs_with(const PluginTable& sampler, const PluginTable& model) {
  return trains(model) && admits(sampler, "models", model.label);
}

void check_labels(const Entry* listed, const std::vector<PluginTable>& tables, const char* what) {
  const std::vector<std::string> labels = labels_of(tables);
  for (const Entry& label : checked_elements(*listed)) checked_choice(label, labels, what);
}

void check_models_key(const PluginTable& sampler, const std::vector<PluginTable>& models) {
  const Entry* listed = sampler.table.find("models");
  if (listed == nullptr) return;
  check_labels(listed, models, "model's label");
  if (std::ranges::none_of(models, [&](const auto& model) { return runs_with(sampler, model); })) {
    listed->place.refuse(
        fmt::format("sampler '{}' would never run: none of its 'models' trains", sampler.label));
  }
}

void check_datasets_key(const PluginTable& sampler, const std::vector<PluginTable>& datasets) {
  const Entry* listed = sampler.table.find("datasets");
  if (listed == nullptr) return;
  // A --set that chooses other data sets may leave some of the file's samplers without any.
  const bool replaced = std::ranges::any_of(datasets, [](const PluginTable& dataset) {
    return dataset.table.place_of(naming_key(dataset.table)).line == 0;
  });
  if (!replaced) return check_labels(listed, datasets, "data set's label");
  for (const Entry& label : checked_elements(*listed)) checked_name(label);
}

std::vector<Pairing> pairings_of(const PluginTable& model, const std::vector<PluginTable>& samplers,
                                 const Resolver& resolver) {
  std::vector<Pairing> pairings;
  for (size_t n = 0; n < samplers.size(); ++n) {
    if (!runs_with(samplers[n], model)) continue;

    pairings.push_back(
        {n, Grid(section_of(samplers[n].table, "model"),
                 parameters_schema(*model.grid.plugin(), resolver.registry()), resolver)});
  }
  return pairings;
}

// Of one model's pairings and their settings, on one data set.
double ways_to_train(const Experiment& experiment, size_t model, const PluginTable& dataset) {
  double ways = 0;
  for (const Pairing& pairing : experiment.pairings[model]) {
    const PluginTable& sampler = experiment.samplers[pairing.sampler];
    if (admits(sampler, "datasets", dataset.label)) {
      ways += sampler.grid.size() * pairing.model_changes.size();
    }
  }
  return std::max(ways, 1.0);  // a loss may take no sampler
}

double point_count(const std::vector<PluginTable>& checked) {
  double count = 0;
  for (const PluginTable& each : checked) count += each.grid.size();
  return count;
}

double split_count(const Grid& grid) {
  double count = 0;
  for (const Combination& each : grid.combinations()) {
    const SplitSpec split = split_spec(each);
    count += split.repeats * std::max(split.folds, 1U);
  }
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

bool trains(const PluginTable& model) { return model.grid.plugin()->can(ANTIPODE_TRAIN); }

bool admits(const PluginTable& sampler, const char* key, const std::string& label) {
  const Entry* listed = sampler.table.find(key);
  return listed == nullptr || std::ranges::any_of(listed->elements(), [&](const Entry& each) {
           return *each.as<std::string>() == label;
         });
}

Experiment::Experiment(const Entry& file, const Resolver& resolver)
    : datasets(checked_tables(file, Kind::dataset, resolver)),
      models(checked_tables(file, Kind::model, resolver)),
      samplers(checked_tables(file, Kind::sampler, resolver)),
      split_table(section_of(file, "split")),
      split(split_grid(split_table, resolver)),
      train(section_of(file, "train"), train_schema(), resolver),
      eval(eval_spec(section_of(file, "eval"), resolver)),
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
  for (const PluginTable& sampler : samplers) {
    check_models_key(sampler, models);
    check_datasets_key(sampler, datasets);
    check_is_table(section_of(sampler.table, "model"));
  }

  const double trainings = train.size() * static_cast<double>(seeds.size());
  check_matrix_size(split.size(), file.place);
  const double splits = split_count(split);
  double runs = 0;
  for (size_t m = 0; m < models.size(); ++m) {
    pairings.push_back(pairings_of(models[m], samplers, resolver));
    for (const PluginTable& dataset : datasets) {
      const double ways = trains(models[m]) ? ways_to_train(*this, m, dataset) * trainings : 1;
      runs += dataset.grid.size() * splits * models[m].grid.size() * ways;
      check_matrix_size(runs, file.place);
    }
  }
  // These are expanded, to be checked, even if no model trains.
  check_matrix_size(std::max(point_count(samplers), train.size()), file.place);
}

}  // namespace antipode::host
