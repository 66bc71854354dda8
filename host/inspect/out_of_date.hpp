#pragma once

#include <filesystem>
#include "host/store/variants.hpp"

namespace antipode::host {

// What `run` would find changed among the plugins, files and data of the variant's finished runs.
// What is missing on this machine counts as unchanged. Data is read only if its files or its plugin
// have been touched.
OutOfDate find_out_of_date(SQLite::Database& database, const std::filesystem::path& path,
                           const Variant& variant);

}  // namespace antipode::host
