#include "host/experiment/params.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <deque>
#include "host/system/json.hpp"

namespace antipode::host {
namespace {

void flatten(const Json& value, const std::string& key, Params& params) {
  if (value.is_object()) {
    for (const auto& [name, member] : value.items()) {
      flatten(member, key.empty() ? name : fmt::format("{}.{}", key, name), params);
    }
  } else if (!value.is_null()) {
    params.emplace_hint(params.end(), key,
                        value.is_string() ? value.get<std::string>() : value.dump());
  }
}

}  // namespace

Params flattened(const std::string& json) {
  Params params;
  flatten(Json::parse(json), "", params);
  return params;
}

Params params_where(const Params& params,
                    const std::function<bool(const std::string& key)>& wanted) {
  Params kept;
  for (const auto& entry : params) {
    if (wanted(entry.first)) kept.insert(kept.end(), entry);
  }
  return kept;
}

Params params_of(const Params& params, const std::string& table) {
  return params_where(
      params, [prefix = table + "."](const std::string& key) { return key.starts_with(prefix); });
}

std::set<std::string> varying_keys(const std::vector<const Params*>& settings) {
  std::set<std::string> keys;
  for (const Params* params : settings) {
    std::vector<std::pair<std::string, std::string>> different;
    std::ranges::set_symmetric_difference(*params, *settings.front(),
                                          std::back_inserter(different));
    for (const auto& entry : different) keys.insert(entry.first);
  }
  return keys;
}

std::vector<std::string> assignments(const Params& params, const std::set<std::string>& keys,
                                     bool shorten) {
  const auto short_name = [](std::string_view key) { return key.substr(key.find('.') + 1); };
  std::vector<std::string> texts;
  for (const std::string& key : keys) {
    if (!params.contains(key)) continue;
    const bool is_unique = shorten && std::ranges::count(keys, short_name(key), short_name) == 1;
    texts.push_back(
        fmt::format("{}={}", is_unique ? short_name(key) : std::string_view(key), params.at(key)));
  }
  return texts;
}

std::vector<std::string> distinct_names(const std::vector<LabelledParams>& cells) {
  // By labels and then by params: the cells that have them.
  std::map<std::string_view, std::map<std::string_view, std::vector<size_t>>> groups;
  std::vector<std::string> names;
  for (const LabelledParams& cell : cells) {
    groups[cell.labels][cell.params].push_back(names.size());
    names.push_back(cell.labels);
  }
  for (const auto& [labels, namesakes] : groups) {
    if (namesakes.size() == 1) continue;
    std::deque<Params> parsed;
    std::vector<const Params*> settings;
    for (const auto& [text, members] : namesakes) {
      settings.push_back(&parsed.emplace_back(flattened(std::string(text))));
    }
    const std::set<std::string> keys = varying_keys(settings);
    auto params = parsed.begin();
    for (const auto& [text, members] : namesakes) {
      for (const std::string& assignment : assignments(*params++, keys)) {
        for (const size_t member : members) names[member].append(" ").append(assignment);
      }
    }
  }
  return names;
}

}  // namespace antipode::host
