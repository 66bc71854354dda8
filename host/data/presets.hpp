#pragma once

#include <string>
#include <vector>

#include "host/data/spec.hpp"
#include "host/plugins/registry.hpp"

namespace antipode::host {

std::vector<std::string> preset_names();

// `name` is one of preset_names(). It touches no file.
DatasetSpec preset_spec(const std::string& name, const Registry& registry);

}  // namespace antipode::host
