#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/data/parts.hpp"

namespace antipode::host {

// A distinct name for each label's folder, which is safe in a path.
std::vector<std::string> export_names(const std::vector<std::string>& labels);

// Writes the split as LightGCN-PyTorch and RecBole read it. Throws InputError, and writes nothing,
// if one of the files is there already with other content.
void export_split(const Parts& parts, const std::filesystem::path& folder);

}  // namespace antipode::host
