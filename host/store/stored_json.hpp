// The JSON that the database holds.
#pragma once

#include <string>
#include <vector>

namespace antipode::host {

std::string json_array(const std::vector<std::string>& texts);
std::vector<std::string> parse_json_array(const std::string& json);

// The part of a cell's params that decides its data.
std::string data_settings(const std::string& params);

// Text that any client can read from the database: bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(const std::string& bytes);

struct LabelledSettings {
  std::string dataset;
  std::string model;
  std::string sampler;
  std::string params;
};

// Each one's labels, then the settings in which those with the same labels differ:
// "lastfm lightgcn RNS model.layers=2".
std::vector<std::string> distinct_names(const std::vector<LabelledSettings>& cells);

}  // namespace antipode::host
