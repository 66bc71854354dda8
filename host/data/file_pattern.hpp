#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace antipode::host {

// The files that a shell's pattern matches, with part_2 before part_10. A relative pattern starts
// from `folder`, whose own name is no pattern.
std::vector<std::filesystem::path> matching_files(const std::filesystem::path& folder,
                                                  const std::string& pattern);

}  // namespace antipode::host
