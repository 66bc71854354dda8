#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "host/store/database.hpp"

namespace antipode::host {

struct Merged {
  int64_t finished = 0;  // runs that the target lacked
  int64_t failed = 0;
  // A line for each cell whose run went into the target's history only, with the reason.
  std::vector<std::string> set_aside;
  std::string files_left;  // why some weights or inputs could not be copied; empty if all were
};

// Throws InputError unless the file is a results database without damage.
void check_for_merging(const std::filesystem::path& source);

// Adds the source's runs and cells to the target, all or nothing, and its files as far as there is
// room. A second time it adds nothing.
Merged merge_into(SQLite::Database& target, const std::filesystem::path& source);

}  // namespace antipode::host
