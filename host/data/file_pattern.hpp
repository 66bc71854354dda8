#pragma once

#include <filesystem>
#include <vector>

namespace antipode::host {

// The files that a shell's pattern matches, with part_2 before part_10. Where the pattern starts
// with `folder`, that part is a plain name.
std::vector<std::filesystem::path> matching_files(const std::filesystem::path& pattern,
                                                  const std::filesystem::path& folder);

}  // namespace antipode::host
