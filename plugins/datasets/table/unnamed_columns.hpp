#pragma once

#include "plugins/datasets/table/layout.hpp"

namespace antipode {

// With no names to go by: user, item, rating and time, as far as the cells from row `first` on
// agree. Fails the current line if the host needs a column that could as well be another.
void guess_rating_and_time(const Sample& sample, size_t first, const TableSettings& settings,
                           const ValueReader& values, const RowFilter& filter, Layout& layout,
                           const Lines& lines);

}  // namespace antipode
