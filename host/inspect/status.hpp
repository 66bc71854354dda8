#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace antipode::host {

// For each variant of one experiment or of all: how many runs are done, and what holds for the
// others. Throws InputError for an unknown experiment.
std::string status_text(const std::filesystem::path& path,
                        const std::optional<std::string>& experiment);

}  // namespace antipode::host
