// Settings as `params` holds them.
#pragma once

#include <string>
#include "host/experiment/document.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

Json json_of(const Value& value);
// The plugin's name under `plugin`, and its settings. Those of a model's loss stand beside them.
Json json_of(const Configured& configured);

// The reverse: the entry of a file that would say the same.
Entry entry_from_json(const Json& value, const std::string& key, const Place& place);

}  // namespace antipode::host
