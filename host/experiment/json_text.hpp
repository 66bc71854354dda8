// Canonical JSON: one spelling for each value, sorted keys and no spaces.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "host/plugins/plugin.hpp"

namespace antipode::host {

using JsonFields = std::map<std::string, std::string>;  // each value is JSON already

std::string json_string(std::string_view text);
// Of a boolean, number or text, or a list of them.
std::string json_value(const Value& value);
std::string json_object(const JsonFields& fields);

}  // namespace antipode::host
