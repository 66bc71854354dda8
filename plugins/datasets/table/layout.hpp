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
#include "plugins/datasets/text/words.hpp"

namespace antipode {

// How all of a column's ids are written.
enum class IdSpelling {
  unknown,  // no row of the sample is kept
  floats,   // as 12.0, which is read as 12
  whole,    // as whole numbers, at least some of them in digits alone
  other
};

IdSpelling id_spelling(const Words& ids);

struct Layout {
  std::string separator;
  uint64_t first_line = 0;          // of the header, or else of the first row
  std::vector<std::string> header;  // empty for none
  // A row has at least the first of these many fields, and none filled past the second.
  size_t least_width = 0;
  size_t most_width = 0;
  std::array<std::optional<size_t>, roles.size()> columns;  // the user's and item's are there
  std::array<IdSpelling, 2> id_spellings{};                 // of the user and the item
  std::vector<size_t> where_columns = {};                   // beside RowFilter::columns

  bool repeats_header(std::string_view user, std::string_view item) const {
    return !header.empty() && user == header[*columns[user_role]] && !all_digits(user) &&
           item == header[*columns[item_role]];
  }

  bool reads(size_t column) const {
    return std::ranges::count(columns, column) + std::ranges::count(where_columns, column) > 0;
  }
};

// Fails, naming the setting that settles it, where the sample leaves a doubt. It has a row.
Layout find_layout(const Sample& sample, const TableSettings& settings, const ValueReader& values,
                   const RowFilter& filter, Lines& lines);

}  // namespace antipode
