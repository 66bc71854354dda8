#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string_view>

#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/row_filter.hpp"

namespace antipode {

// Watches the ratings of a column that is named like a label. There a 0 means no, but the host
// sees no names, and takes a 0 for a pair where other ratings than 1 stand beside it.
class LabelColumn {
 public:
  LabelColumn() = default;
  LabelColumn(std::string_view name, const RowFilter& filter)
      : watching_(filter.uses(ANTIPODE_USES_LABELS) && is_label_name(name)) {}

  // Fails the current line once there has been both a 0 and a rating that is no label.
  void see(double rating, const Lines& lines) {
    if (!watching_ || std::isnan(rating)) return;
    has_zero_ |= rating == 0;
    if (rating != 0 && std::abs(rating) != 1) other_ = rating;
    if (!has_zero_ || other_ == 0) return;
    lines.fail(
        fmt::format("by this line the labels include both 0 and {}, so they are not just yes "
                    "and no. Set `min_rating` to the lowest that counts as a pair",
                    other_));
  }

 private:
  bool watching_ = false;
  bool has_zero_ = false;
  double other_ = 0;  // the last rating that is no label, or 0
};

}  // namespace antipode
