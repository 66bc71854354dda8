// What `antipode plugins` prints. All of it comes from the plugins' declarations.
#pragma once

#include <string>

#include "host/plugins/registry.hpp"

namespace antipode::host {

std::string plugin_list(const Registry& registry);

// Describes each plugin of that name. Throws InputError if there is none.
std::string plugin_help(const Registry& registry, const std::string& name);

}  // namespace antipode::host
