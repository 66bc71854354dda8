#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include "host/plugins/registry.hpp"

namespace antipode::host {

// The folders that `--plugins` and ANTIPODE_PLUGINS name, as a database keeps them.
std::vector<std::filesystem::path> own_plugin_folders(const std::vector<std::string>& given);
// Those, whether they exist or not, and then the usual ones.
std::vector<std::filesystem::path> with_usual_folders(std::vector<std::filesystem::path> own);

// The folders' plugins, to plan with. A worker loads them, so none of their code runs here.
Registry describe_plugins(const std::vector<std::filesystem::path>& folders);

inline constexpr const char* describing_task = "describe";
std::string serve_describing(std::string_view request);

}  // namespace antipode::host
