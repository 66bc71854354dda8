// The JSON that the database holds.
#pragma once

#include <string>
#include <vector>
#include "host/experiment/params.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

std::string json_array(const std::vector<std::string>& texts);
std::vector<std::string> parse_json_array(const std::string& json);

// The part of a cell's params that decides its data.
std::string data_settings(const std::string& params);

}  // namespace antipode::host
