// The first rows of a table, from which its layout is told.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/lines.hpp"

namespace antipode {

enum class HeaderRule { detect, yes, no };

struct TableSettings {
  std::string separator;  // empty to detect it
  HeaderRule header;
  bool quotes;
  bool exact_ids;
  ColumnSettings columns;
};

struct SampleRow {
  uint64_t line;
  bool comment;  // its cells are those after the # or %
  std::vector<std::string> cells;
};

struct Sample {
  std::string separator;
  std::vector<SampleRow> rows;  // none is empty
  size_t usual_width = 0;
  std::optional<size_t> header;  // the first row with names for both the user and the item

  // A column's cells in the rows from `first` on that have the usual width.
  std::vector<std::string_view> cells(size_t first, size_t column) const;

  // Whether there are such cells, and all pass.
  template <class Test>
  bool all_cells(size_t first, size_t column, Test test) const {
    const auto tested = cells(first, column);
    return !tested.empty() && std::all_of(tested.begin(), tested.end(), test);
  }
};

// The first lines, cut by the separator that they use. Fails if that is none, or may be another.
Sample take_sample(Lines& lines, const TableSettings& settings);

// As a message and the setting spell it.
std::string separator_name(std::string_view separator);

}  // namespace antipode
