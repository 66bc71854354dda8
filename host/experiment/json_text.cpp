#include "host/experiment/json_text.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace antipode::host {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_value(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value.held)) return fmt::to_string(*flag);
  if (const auto* integer = std::get_if<int64_t>(&value.held)) return fmt::to_string(*integer);
  if (const auto* real = std::get_if<double>(&value.held)) return nlohmann::json(*real).dump();
  if (const auto* text = std::get_if<std::string>(&value.held)) return json_string(*text);
  std::vector<std::string> elements;
  for (const Value& element : std::get<std::vector<Value>>(value.held)) {
    elements.push_back(json_value(element));
  }
  return fmt::format("[{}]", fmt::join(elements, ","));
}

std::string json_object(const JsonFields& fields) {
  std::string text = "{";
  for (const auto& [name, json] : fields) {
    if (text.size() > 1) text += ',';
    text.append(json_string(name)).append(":").append(json);
  }
  return text + '}';
}

}  // namespace antipode::host
