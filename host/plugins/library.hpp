#pragma once

#include <filesystem>
#include "host/plugins/plugin.hpp"

namespace antipode::host {

// Loads a library for good. Throws InputError if it is no usable plugin.
Plugin load_plugin(const std::filesystem::path& library);

// Loads the build from `file`, which is the library or a copy. Throws InputError if it is neither.
Plugin load_plugin(const PluginBuild& build, const std::filesystem::path& file);

}  // namespace antipode::host
