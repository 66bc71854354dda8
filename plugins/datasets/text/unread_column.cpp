#include "plugins/datasets/text/unread_column.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// "viewedAt" becomes "viewed at".
std::string spaced_lower_case(std::string_view name) {
  std::string spaced;
  for (const char letter : name) {
    const bool after_lower = !spaced.empty() && spaced.back() >= 'a' && spaced.back() <= 'z';
    if (after_lower && letter >= 'A' && letter <= 'Z') spaced += ' ';
    spaced += letter;
  }
  return lower_case(spaced);
}

bool is_named_like_time(std::string_view name) {
  static constexpr std::array stems{"time", "date", "stamp", "epoch"};
  static constexpr std::array words{"t",    "ts",    "dt",       "at",      "when",   "day",
                                    "week", "month", "quarter",  "year",    "period", "hour",
                                    "seq",  "step",  "sequence", "position"};
  const std::string lower = spaced_lower_case(name);
  Words parts;
  split_words(lower, parts, "_-.:");
  return std::ranges::any_of(stems,
                             [&](auto stem) { return lower.find(stem) != std::string::npos; }) ||
         std::ranges::find_first_of(parts, words) != parts.end() || lower == "order";
}

// A number beyond any scale of ratings, a short text that starts with a year, or a few words with
// three numbers, with two and nothing else, or with a month and a number.
bool is_written_like_time(std::string_view cell) {
  static constexpr std::array months{"jan", "feb", "mar", "apr", "may", "jun",
                                     "jul", "aug", "sep", "oct", "nov", "dec"};
  constexpr size_t longest = 40;
  if (is_beyond_ratings(cell)) return true;
  if (is_number(cell)) return false;
  constexpr size_t longest_with_year = 10;
  if (cell.size() > 4 && cell.size() <= longest_with_year && all_digits(cell.substr(0, 4)) &&
      !is_digit(cell[4]) && (cell.starts_with("19") || cell.starts_with("20"))) {
    return true;
  }
  if (cell.size() > longest) return false;
  const std::string lower = lower_case(cell);
  Words parts;
  split_words(lower, parts, "-/.:,");
  const auto is_month = [](std::string_view part) {
    return std::ranges::find(months, part.substr(0, 3)) != months.end();
  };
  const auto numbers = std::ranges::count_if(parts, all_digits);
  return numbers >= (std::ranges::any_of(parts, is_month) ? 1 : parts.size() == 2 ? 2 : 3);
}

}  // namespace

Lacking::Lacking(const ColumnSettings& settings, const RowFilter& filter, bool has_ratings,
                 bool has_times)
    : named_labels(filter.uses_values() && !settings.is_set(rating_role)),
      labels(named_labels && !has_ratings),
      times(filter.uses(ANTIPODE_USES_TIMES) && !settings.is_set(time_role) && !has_times) {}

UnreadColumn::UnreadColumn(std::string setting, const Lacking& lacking)
    : setting_(std::move(setting)),
      named_label_(is_label_name(setting_)),
      beside_ratings_(!lacking.labels),
      doubt_labels_(named_label_ ? lacking.named_labels : lacking.labels),
      doubt_times_(lacking.times) {}

void UnreadColumn::see(std::string_view cell) {
  if (is_missing(cell)) return;
  if (++cells_ <= cells_that_tell && doubt_times_ && is_written_like_time(cell)) ++times_;
  if (!doubt_labels_) return;
  const double value = plain_number(cell).value_or(truth_value(cell).value_or(2));
  ++(value == 1 ? yes_ : value == 0 || value == -1 ? no_ : strays_);
  if (!named_label_ && strays_ * cells_for_a_stray > std::max(cells_, cells_that_tell)) {
    doubt_labels_ = false;
  }
}

bool UnreadColumn::holds_labels() const {
  if (!doubt_labels_ || no_ == 0) return false;
  // Two rows may just be numbered 0 and 1.
  return named_label_ || (yes_ > 0 && cells_ > 2 && strays_ * cells_for_a_stray <= cells_);
}

void UnreadColumn::check(const Lines& lines) const {
  if (holds_labels()) {
    lines.fail(fmt::format(
        "column {} says yes or no, and is not read. If only the rows with a yes are pairs, {}",
        shown(setting_),
        beside_ratings_
            ? "keep those with `where`; if the ratings alone decide, set `rating` to their column"
            : fmt::format(R"(set rating = "{}"; if all are, set rating = "none")", setting_)));
  }
  if (doubt_times_ && cells_ > 0 &&
      (2 * times_ > std::min(cells_, cells_that_tell) || is_named_like_time(setting_))) {
    lines.fail(fmt::format(
        R"(column {} looks like times, and is not read. If it is, set time = "{}"; if not, set time = "none")",
        shown(setting_), setting_));
  }
}

}  // namespace antipode
