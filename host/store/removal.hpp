#pragma once

#include <string>
#include <vector>
#include "host/store/variants.hpp"

namespace antipode::host {

// A line for each thing that goes. Without `commit`, nothing does.
using Removal = std::vector<std::string>;

// Drops the variants with their cells. Their runs stay until `collect_garbage`.
Removal forget_variants(SQLite::Database& database, const std::vector<Variant>& variants,
                        bool commit);

// Frees the runs, weights, checkpoints and copies of inputs that no cell refers to. With `history`,
// the cells that only that view shows go first.
Removal collect_garbage(SQLite::Database& database, bool history, bool commit);

}  // namespace antipode::host
