#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace antipode::host {

// Empty counts as unset.
std::optional<std::string> environment(const char* name);

std::filesystem::path executable_path();

// $ANTIPODE_DATA, or antipode in the XDG data folder.
std::filesystem::path data_folder();

// $ANTIPODE_CACHE, or antipode in the XDG cache folder.
std::filesystem::path cache_folder();

}  // namespace antipode::host
