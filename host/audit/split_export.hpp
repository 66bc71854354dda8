#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/audit/audit.hpp"
#include "host/data/parts.hpp"

namespace antipode::host {

// A distinct name for each label's folder, which is safe in a path.
std::vector<std::string> export_names(const std::vector<std::string>& labels);

// Writes the split as LightGCN-PyTorch and RecBole read it, with a manifest, and returns what the
// user has to know. Throws InputError, and writes nothing, if one of the files is there already
// with other content.
std::vector<std::string> export_split(const Parts& parts, const Audit& audit,
                                      const std::filesystem::path& folder);

}  // namespace antipode::host
