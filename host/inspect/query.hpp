#pragma once

#include <filesystem>
#include <string>

namespace antipode::host {

// Prints the answer to one statement, which may only read. Throws InputError.
void print_query(const std::filesystem::path& path, const std::string& sql,
                 const std::string& format);

}  // namespace antipode::host
