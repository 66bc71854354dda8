// Common files that would load as a table of users and items, but wrongly. Each check fails the
// current line.
#pragma once

#include "plugins/datasets/table/sample.hpp"
#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

// That the rows from `first` on, which have no header, start with the user and the item.
void check_default_order(const Sample& sample, size_t first, const ValueReader& values,
                         const Lines& lines);

// That the table is no users x items matrix.
void check_not_dense(const Sample& sample, const Lines& lines);

// That the cells are not two fields with a colon between, as in 1:7 8 9.
void check_no_colons(const Words& cells, const Lines& lines);

// That the cells are not lists of items.
void check_single_items(const Words& cells, const Lines& lines);

}  // namespace antipode
