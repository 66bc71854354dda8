#pragma once

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "antipode/dataset.hpp"
#include "plugins/datasets/table/layout.hpp"
#include "plugins/datasets/text/label_column.hpp"
#include "plugins/datasets/text/unread_column.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

// Turns each row of a table into a record, counts it as something else, or refuses it.
class TableReader {
 public:
  TableReader(Layout layout, const TableSettings& settings, ValueReader values, RowFilter& filter,
              Lines& lines);

  void read(const RecordSink& sink);

 private:
  void add_row(const Words& fields, const RecordSink& sink);
  std::string_view cell(const Words& fields, Role role) const;
  std::string_view id(std::string_view text, Role role);
  [[noreturn]] void refuse_width(const Words& fields) const;
  void watch_for_header(std::string_view user, std::string_view item);

  Layout layout_;
  const TableSettings& settings_;
  ValueReader values_;
  RowFilter& filter_;
  Lines& lines_;
  LabelColumn labels_;
  std::vector<std::pair<size_t, UnreadColumn>> unread_;
  std::array<std::string, 2> integer_ids_;
  uint64_t rows_ = 0;
  // The first row's user and item, while they may yet be a header of unknown names.
  std::vector<std::string> suspect_;
};

}  // namespace antipode
