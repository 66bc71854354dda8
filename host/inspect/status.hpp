#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace antipode::host {

// For one experiment or for all: how many runs are done, and what holds for each of the others.
// Throws InputError for an unknown experiment.
std::string status_text(const std::filesystem::path& path,
                        const std::optional<std::string>& experiment);

}  // namespace antipode::host
