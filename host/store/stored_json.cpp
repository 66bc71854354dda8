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

}  // namespace

std::string json_array(const std::vector<std::string>& texts) { return dumped(texts); }
std::vector<std::string> parse_json_array(const std::string& json) { return json::parse(json); }
std::string data_settings(const std::string& params) {
  const json settings = json::parse(params);
  return dumped(settings.at("dataset")) + dumped(settings.at("split"));
}

}  // namespace antipode::host
