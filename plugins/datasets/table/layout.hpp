#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plugins/datasets/table/sample.hpp"
#include "plugins/datasets/text/row_filter.hpp"
#include "plugins/datasets/text/values.hpp"

namespace antipode {

struct Layout {
  std::string separator;
  uint64_t first_line = 0;          // of the header, or else of the first row
  std::vector<std::string> header;  // empty for none
  // A row has at least the first of these many fields, and none filled past the second.
  size_t least_width = 0;
  size_t most_width = 0;
  std::array<std::optional<size_t>, roles.size()> columns;  // the user's and item's are there
  std::array<bool, 2> float_ids{};                          // whether they are written as 12.0
  std::vector<size_t> where_columns = {};                   // beside RowFilter::columns

  bool reads(size_t column) const {
    return std::ranges::count(columns, column) + std::ranges::count(where_columns, column) > 0;
  }
};

// Fails, naming the setting that settles it, where the sample leaves a doubt. It has a row.
Layout find_layout(const Sample& sample, const TableSettings& settings, const ValueReader& values,
                   const RowFilter& filter, Lines& lines);

}  // namespace antipode
