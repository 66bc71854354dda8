#include "host/report/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/report/statistics.hpp"

namespace antipode::host::report {
namespace {

// Groups keep the order of their first members.
template <class KeyOf>
std::vector<Settings> grouped(const Settings& settings, KeyOf key_of) {
  std::map<decltype(key_of(Setting{})), size_t> places;
  std::vector<Settings> groups;
  for (const Setting* setting : settings) {
    const auto [place, is_new] = places.try_emplace(key_of(*setting), groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(setting);
  }
  return groups;
}

template <class Wanted>
Params params_where(const Setting& setting, Wanted wanted) {
  Params kept;
  for (const auto& entry : setting.params) {
    if (wanted(entry.first)) kept.insert(kept.end(), entry);
  }
  return kept;
}

// Without validation nothing is picked, and a sampler meets the baseline only under the same model
// and training. The number of negatives may be the sampler's own.
bool parts_fields(const std::string& key, bool has_validation) {
  return is_measuring_key(key) || key == "eval.select" ||
         (!has_validation && is_training_key(key) && key != "train.negatives");
}

std::vector<Settings> by_label(const Settings& settings) {
  return grouped(settings, [](const Setting& setting) { return setting.label(); });
}

void add_fields(const Settings& measured_alike, bool has_validation, std::vector<Field>& fields) {
  Settings trained;
  Settings controls;
  for (const Setting* setting : measured_alike) {
    (setting->is_control() ? controls : trained).push_back(setting);
  }
  const auto field_key = [&](const Setting& setting) {
    return std::pair(setting.model, params_where(setting, [&](const std::string& key) {
                       return parts_fields(key, has_validation);
                     }));
  };
  std::vector<Settings> groups = grouped(trained, field_key);
  if (groups.empty()) groups.emplace_back();
  for (const Settings& group : groups) {
    Field field{"", has_validation, by_label(group)};
    std::ranges::move(by_label(controls), std::back_inserter(field.labels));
    fields.push_back(std::move(field));
  }
}

std::string labels_of(const Setting& setting) {
  return fmt::format("{}, {}", setting.dataset, setting.is_control() ? "controls" : setting.model);
}

void give_titles(std::vector<Field>& fields) {
  std::map<std::string, Settings> namesakes;
  for (const Field& field : fields) namesakes[labels_of(field.first())].push_back(&field.first());
  std::map<std::string, std::set<std::string>> differences;
  for (const auto& [labels, settings] : namesakes) differences[labels] = varying_keys(settings);
  std::map<std::string, size_t> uses;
  for (Field& field : fields) {
    field.title = labels_of(field.first());
    for (const std::string& key : differences[field.title]) {
      const std::string value = field.first().param(key);
      if (key != "dataset.digest" && parts_fields(key, field.has_validation) && !value.empty()) {
        field.title += fmt::format(", {}={}", key, value);
      }
    }
    ++uses[field.title];
  }
  for (Field& field : fields) {
    if (uses[field.title] == 1) continue;
    field.title += fmt::format(", data {:.8}", field.first().param("dataset.digest"));
  }
}

std::optional<double> mean_validation(const Setting& setting, const std::string& metric) {
  const Summary summary = summarise(scores_of(setting, &FinishedRun::validation, metric));
  return summary.n == 0 ? std::nullopt : std::optional(summary.mean);
}

}  // namespace

Settings Field::all() const {
  Settings settings;
  for (const Settings& label : labels) settings.insert(settings.end(), label.begin(), label.end());
  return settings;
}

std::vector<Field> divide_into_fields(const ExperimentRecord& experiment) {
  Settings settings;
  for (const Setting& setting : experiment.settings) settings.push_back(&setting);
  const auto measure_key = [](const Setting& setting) {
    return std::pair(setting.dataset, params_where(setting, is_measuring_key));
  };
  std::vector<Field> fields;
  for (const Settings& group : grouped(settings, measure_key)) {
    const DataCounts& counts = experiment.data.at(group.front()->param("dataset.digest"));
    // With cold = "drop", a split may hold pairs and yet none that can be scored.
    const auto is_unscored = [](const Setting* setting) {
      return !setting->runs.empty() && setting->runs.front().validation.empty();
    };
    add_fields(group, counts.validation_pairs > 0 && std::ranges::none_of(group, is_unscored),
               fields);
  }
  give_titles(fields);
  return fields;
}

Pick pick_on_validation(const Settings& settings, const std::string& metric) {
  const Setting* best = *std::ranges::max_element(settings, {}, [&](const Setting* setting) {
    return std::pair(setting->runs.size(), mean_validation(*setting, metric));
  });
  const auto left_out = std::ranges::count_if(
      settings, [&](const Setting* setting) { return setting->runs.size() < best->runs.size(); });
  return {best, static_cast<size_t>(left_out)};
}

std::set<std::string> varying_keys(const Settings& settings) {
  std::set<std::string> keys;
  for (const Setting* setting : settings) {
    std::vector<std::pair<std::string, std::string>> different;
    std::ranges::set_symmetric_difference(setting->params, settings.front()->params,
                                          std::back_inserter(different));
    for (const auto& entry : different) keys.insert(entry.first);
  }
  return keys;
}

bool is_measuring_key(const std::string& key) {
  return key.starts_with("dataset.") || key.starts_with("split.") || key == "eval.cold" ||
         key == "eval.metric";
}

bool is_training_key(const std::string& key) {
  return key.starts_with("model.") || key.starts_with("train.") || key.starts_with("eval.");
}

}  // namespace antipode::host::report
