#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/row_filter.hpp"

namespace antipode {

// What the host goes by, and neither a setting nor a column that is read gives.
struct Lacking {
  Lacking(const ColumnSettings& settings, const RowFilter& filter, bool has_ratings,
          bool has_times);

  bool named_labels;  // which may stand beside a rating
  bool labels;
  bool times;
};

// Watches a column that is not read, for signs that leaving it out would change the data.
class UnreadColumn {
 public:
  // `setting` is the column's name or position.
  UnreadColumn(std::string setting, const Lacking& lacking);

  const std::string& setting() const { return setting_; }

  bool watching() const { return doubt_labels_ || (doubt_times_ && cells_ < cells_that_tell); }
  void see(std::string_view cell);

  // Fails the current line if it holds what is lacking.
  void check(const Lines& lines) const;

 private:
  static constexpr uint64_t cells_that_tell = 200;
  static constexpr uint64_t cells_for_a_stray = 20;  // labels may have a wrong value in so many

  bool holds_labels() const;

  std::string setting_;
  bool named_label_;
  bool beside_ratings_;
  bool doubt_labels_;
  bool doubt_times_;
  uint64_t cells_ = 0;  // that are not missing
  uint64_t yes_ = 0;
  uint64_t no_ = 0;
  uint64_t strays_ = 0;
  uint64_t times_ = 0;
};

}  // namespace antipode
