#include "host/store/stored_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace antipode::host {
namespace {

using nlohmann::json;

std::string dumped(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

// Adds the JSON pointers of the settings that `value` has, and `other` lacks or has otherwise.
void add_differences(const json& value, const json& other, const std::string& pointer,
                     std::set<std::string>& pointers) {
  if (value == other) return;
  if (!value.is_object()) {
    pointers.insert(pointer);
    return;
  }
  for (const auto& [key, member] : value.items()) {
    const auto twin = other.find(key);
    if (twin != other.end() && *twin == member) continue;
    add_differences(member, twin == other.end() ? json() : *twin, (pointer + "/").append(key),
                    pointers);
  }
}

std::string settings_text(const json& params, const std::set<std::string>& pointers) {
  std::string text;
  for (const std::string& pointer : pointers) {
    const json::json_pointer place(pointer);
    if (!params.contains(place)) continue;
    std::string key = pointer.substr(1);
    std::ranges::replace(key, '/', '.');
    const json& value = params.at(place);
    text.append(" " + key + "=")
        .append(value.is_string() ? value.get<std::string>() : dumped(value));
  }
  return text;
}

}  // namespace

std::string json_array(const std::vector<std::string>& texts) { return dumped(texts); }
std::vector<std::string> parse_json_array(const std::string& json) { return json::parse(json); }
std::string valid_utf8(const std::string& bytes) { return json::parse(dumped(bytes)); }

std::string data_settings(const std::string& params) {
  const json settings = json::parse(params);
  return dumped(settings.at("dataset")) + dumped(settings.at("split"));
}

std::vector<std::string> distinct_names(const std::vector<LabelledSettings>& cells) {
  // By labels and then by params: the cells that have them.
  std::map<std::string, std::map<std::string_view, std::vector<size_t>>> groups;
  std::vector<std::string> names;
  for (const LabelledSettings& cell : cells) {
    names.push_back(cell.dataset + " " + cell.model + " " + cell.sampler);
    groups[names.back()][cell.params].push_back(names.size() - 1);
  }
  for (const auto& [labels, namesakes] : groups) {
    if (namesakes.size() == 1) continue;
    std::vector<json> params;
    std::set<std::string> pointers;
    for (const auto& [text, members] : namesakes) {
      params.push_back(json::parse(text));
      add_differences(params.back(), params.front(), "", pointers);
    }
    auto parsed = params.begin();
    for (const auto& [text, members] : namesakes) {
      const std::string settings = settings_text(*parsed++, pointers);
      for (const size_t member : members) names[member] += settings;
    }
  }
  return names;
}

}  // namespace antipode::host
