#include "host/report/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/report/statistics.hpp"

namespace antipode::host::report {
namespace {

// Groups keep the order of their first members.
template <class KeyOf>
std::vector<Configurations> grouped(const Configurations& settings, KeyOf key_of) {
  std::map<decltype(key_of(Configuration{})), size_t> places;
  std::vector<Configurations> groups;
  for (const Configuration* setting : settings) {
    const auto [place, is_new] = places.try_emplace(key_of(*setting), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(setting);
  }
  return groups;
}

// Whether configurations that differ in this key belong in different tables. With validation data,
// each sampler's best model and training settings can be picked, so those may share a table.
// Without it, a sampler is compared only under the same ones, except for its number of negatives
// and the ranking rule that suits it.
bool separates_tables(const std::string& key, bool has_validation) {
  return is_measuring_key(key) || key == "eval.select" ||
         (!has_validation && is_training_key(key) && key != "train.negatives" &&
          key != "model.ranking");
}

std::vector<Configurations> by_label(const Configurations& settings) {
  return grouped(settings, [](const Configuration& setting) { return setting.label(); });
}

void add_groups(const Configurations& measured_alike, bool has_validation,
                std::vector<ComparisonGroup>& groups) {
  Configurations trained;
  Configurations controls;
  for (const Configuration* setting : measured_alike) {
    (setting->is_control() ? controls : trained).push_back(setting);
  }
  const auto group_key = [&](const Configuration& setting) {
    return std::pair(setting.model, params_where(setting.params, [&](const std::string& key) {
                       return separates_tables(key, has_validation);
                     }));
  };
  std::vector<Configurations> by_model = grouped(trained, group_key);
  if (by_model.empty()) by_model.emplace_back();
  for (const Configurations& members : by_model) {
    ComparisonGroup group{"", has_validation, by_label(members)};
    std::ranges::move(by_label(controls), std::back_inserter(group.labels));
    groups.push_back(std::move(group));
  }
}

std::string labels_of(const Configuration& setting) {
  return fmt::format("{}, {}", setting.dataset, setting.is_control() ? "controls" : setting.model);
}

void give_titles(std::vector<ComparisonGroup>& groups) {
  std::map<std::string, Configurations> namesakes;
  for (const ComparisonGroup& group : groups)
    namesakes[labels_of(group.first())].push_back(&group.first());
  std::map<std::string, std::set<std::string>> differences;
  for (const auto& [labels, settings] : namesakes) differences[labels] = varying_keys(settings);
  std::map<std::string, size_t> uses;
  for (ComparisonGroup& group : groups) {
    group.title = labels_of(group.first());
    bool splits_differ = false;
    for (const std::string& key : differences[group.title]) {
      splits_differ |= key.starts_with("split.") && key != "split.pool";
      const std::string value = group.first().param(key);
      if (key != "dataset.digest" && separates_tables(key, group.has_validation) &&
          !value.empty()) {
        group.title += fmt::format(", {}={}", key, value);
      }
    }
    // Such tables would otherwise look like results on several test sets.
    if (splits_differ && group.protocol.find("test: given file") != std::string::npos) {
      group.title += " (validation split again, on the one given test set)";
    }
    ++uses[group.title];
  }
  for (ComparisonGroup& group : groups) {
    if (uses[group.title] == 1) continue;
    group.title += fmt::format(", data {:.8}", group.first().param("dataset.digest"));
  }
}

std::optional<double> mean_validation(const Configuration& setting, const std::string& metric) {
  const Summary summary = summarise(scores_of(setting, &RunRecord::validation, metric));
  return summary.n == 0 ? std::nullopt : std::optional(summary.mean);
}

}  // namespace

Configurations ComparisonGroup::all() const {
  Configurations settings;
  for (const Configurations& label : labels)
    settings.insert(settings.end(), label.begin(), label.end());
  return settings;
}

std::vector<ComparisonGroup> comparison_groups(const ExperimentRecord& experiment) {
  Configurations settings;
  for (const Configuration& setting : experiment.settings) settings.push_back(&setting);
  const auto measure_key = [](const Configuration& setting) {
    return std::pair(setting.dataset, params_where(setting.params, is_measuring_key));
  };
  std::vector<ComparisonGroup> groups;
  for (const Configurations& group : grouped(settings, measure_key)) {
    const DataCounts& counts = experiment.data.at(group.front()->param("dataset.digest"));
    // With cold = "drop", a split may hold pairs and yet none that can be scored.
    const auto is_unscored = [](const Configuration* setting) {
      return !setting->runs.empty() && setting->runs.front().validation.empty();
    };
    add_groups(group, counts.validation_pairs > 0 && std::ranges::none_of(group, is_unscored),
               groups);
  }
  for (ComparisonGroup& group : groups)
    group.protocol = experiment.data.at(group.first().param("dataset.digest")).protocol;
  give_titles(groups);
  for (ComparisonGroup& group : groups) {
    if (experiment.number > 0) group.title += fmt::format(" ({})", experiment.description());
  }
  return groups;
}

Pick pick_on_validation(const Configurations& settings, const std::string& metric) {
  const Configuration* best =
      *std::ranges::max_element(settings, {}, [&](const Configuration* setting) {
        return std::pair(setting->runs.size(), mean_validation(*setting, metric));
      });
  const auto left_out = std::ranges::count_if(settings, [&](const Configuration* setting) {
    return setting->runs.size() < best->runs.size();
  });
  return {best, static_cast<size_t>(left_out)};
}

std::set<std::string> varying_keys(const Configurations& settings) {
  std::vector<const Params*> params(settings.size());
  std::ranges::transform(settings, params.begin(),
                         [](const Configuration* each) { return &each->params; });
  return host::varying_keys(params);
}

bool is_measuring_key(const std::string& key) {
  return key.starts_with("dataset.") || key.starts_with("split.") || key == "eval.cold" ||
         key == "eval.metric";
}

bool is_training_key(const std::string& key) {
  return key.starts_with("model.") || key.starts_with("train.") || key.starts_with("eval.");
}

}  // namespace antipode::host::report
