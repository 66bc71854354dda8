#include "plugins/datasets/text/unread_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

bool is_named_like_time(std::string_view name) {
  static constexpr std::array stems{"time", "date", "stamp", "epoch"};
  static constexpr std::array words{"t",     "ts",   "dt",   "at",  "when", "day",      "week",
                                    "month", "year", "hour", "seq", "step", "sequence", "position"};
  const std::string lower = lower_case(name);
  Words parts;
  split_words(lower, parts, "_-.:");
  return std::ranges::any_of(stems,
                             [&](auto stem) { return lower.find(stem) != std::string::npos; }) ||
         std::ranges::find_first_of(parts, words) != parts.end() || lower == "order";
}

// An epoch time, or a few words with at least three numbers, or with a month and a number.
bool is_written_like_time(std::string_view cell) {
  static constexpr std::array months{"jan", "feb", "mar", "apr", "may", "jun",
                                     "jul", "aug", "sep", "oct", "nov", "dec"};
  constexpr size_t longest = 40;
  if (const auto number = plain_number(cell)) {
    constexpr double earliest_compact_date = 19000101;
    return *number >= earliest_compact_date;
  }
  if (cell.size() > longest) return false;
  const std::string lower = lower_case(cell);
  Words parts;
  split_words(lower, parts, "-/.:,");
  const auto is_month = [](std::string_view part) {
    return std::ranges::find(months, part.substr(0, 3)) != months.end();
  };
  return std::ranges::count_if(parts, all_digits) >= (std::ranges::any_of(parts, is_month) ? 1 : 3);
}

}  // namespace

Lacking::Lacking(const ColumnSettings& settings, const RowFilter& filter, bool has_ratings,
                 bool has_times)
    : named_labels(filter.uses(ANTIPODE_USES_LABELS) && !settings.is_set(rating_role)),
      labels(named_labels && !has_ratings),
      times(filter.uses(ANTIPODE_USES_TIMES) && !settings.is_set(time_role) && !has_times) {}

UnreadColumn::UnreadColumn(std::string setting, const Lacking& lacking)
    : setting_(std::move(setting)),
      doubt_labels_(is_label_name(setting_) ? lacking.named_labels : lacking.labels),
      doubt_times_(lacking.times) {}

void UnreadColumn::see(std::string_view cell) {
  if (is_missing(cell)) return;
  if (++cells_ <= cells_that_tell && doubt_times_ && is_written_like_time(cell)) ++times_;
  if (!doubt_labels_) return;
  const double value = plain_number(cell).value_or(truth_value(cell).value_or(2));
  doubt_labels_ = value == 1 || value == 0 || value == -1;
  yes_ += value == 1 ? 1 : 0;
}

void UnreadColumn::check(const Lines& lines) const {
  // Two rows may just be numbered 0 and 1.
  if (doubt_labels_ && yes_ > 0 && yes_ < cells_ && cells_ > 2) {
    lines.fail(fmt::format(
        R"(column {} says yes or no, and is not read. If only the rows with a yes are pairs, set rating = "{}"; if all are, set rating = "none")",
        shown(setting_), setting_));
  }
  if (doubt_times_ && cells_ > 0 &&
      (2 * times_ > std::min(cells_, cells_that_tell) || is_named_like_time(setting_))) {
    lines.fail(fmt::format(
        R"(column {} looks like times, and is not read. If it is, set time = "{}"; if not, set time = "none")",
        shown(setting_), setting_));
  }
}

}  // namespace antipode
