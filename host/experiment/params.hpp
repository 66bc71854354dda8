// A cell's `params`, and how those of several cells differ.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace antipode::host {

// Resolved settings by their dotted keys, such as model.layers.
using Params = std::map<std::string, std::string>;

Params flattened(const std::string& json);

Params params_where(const Params& params,
                    const std::function<bool(const std::string& key)>& wanted);
// `table` is one of the top keys, such as "model".
Params params_of(const Params& params, const std::string& table);

// The keys that do not have one value in all of the settings.
std::set<std::string> varying_keys(const std::vector<const Params*>& settings);

// "model.layers=2" for each of the keys that the settings have. With `shorten`, a key loses its
// table's name where that leaves it unique.
std::vector<std::string> assignments(const Params& params, const std::set<std::string>& keys,
                                     bool shorten = false);

struct LabelledParams {
  std::string labels;
  std::string_view params;  // JSON
};

// Each one's labels, then the settings in which those with the same labels differ:
// "lastfm lightgcn RNS model.layers=2".
std::vector<std::string> distinct_names(const std::vector<LabelledParams>& cells);

}  // namespace antipode::host
