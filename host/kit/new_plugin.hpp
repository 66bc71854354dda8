#pragma once

#include <string>

#include "host/plugins/registry.hpp"

namespace antipode::host {

// Writes a working plugin project into ./NAME, and returns the commands that build and try it.
// Throws InputError, and never touches a folder that exists.
std::string write_plugin_project(const std::string& kind, const std::string& name,
                                 const Registry& registry);

}  // namespace antipode::host
