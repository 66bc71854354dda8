#include "plugins/datasets/text/row_filter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// Programs write 1 as 1.0 too, and true as True or TRUE.
std::string plain_spelling(std::string_view text) {
  if (auto integer = float_as_integer(text)) return *std::move(integer);
  std::string lower = lower_case(text);
  return lower == "true" || lower == "false" ? lower : std::string(text);
}

// But for case, width and closing punctuation. Codes such as a and A, or x1 and X1, may well
// differ.
bool is_same_word(std::string_view one, std::string_view other) {
  const auto word = [](std::string_view text) {
    const std::string lower = lower_case(narrowed(text));
    return lower.substr(0, lower.find_last_not_of(".,;!") + 1);
  };
  return other.size() > 1 && !has_digit(other) && word(one) == word(other);
}

}  // namespace

RowFilter::RowFilter(Selection& selection) : selection_(selection) {
  for (const auto& [column, value] : std::span(selection.where, selection.where_count)) {
    const auto place = static_cast<size_t>(std::ranges::find(columns_, column) - columns_.begin());
    if (place == columns_.size()) columns_.emplace_back(column);
    wanted_.push_back({place, plain_spelling(trimmed(value))});
  }
  left_out_.resize(columns_.size());
}

bool RowFilter::is_wanted(size_t column, std::string_view cell) const {
  const std::string text = plain_spelling(cell);
  return std::ranges::any_of(wanted_, [&](const Wanted& wanted) {
    return wanted.column == column && wanted.text == text;
  });
}

bool RowFilter::is_dropped(std::string_view user) const {
  return selection_.drop_anonymous != 0 && is_missing(user);
}

bool RowFilter::has_value(size_t column, std::string_view cell, const Lines& lines) {
  const std::string text = plain_spelling(cell);
  bool found = false;
  for (Wanted& wanted : wanted_) {
    if (wanted.column == column && wanted.text == text) found = wanted.seen = true;
  }
  constexpr size_t most_remembered = 1000;
  std::set<std::string>& left_out = left_out_[column];
  if (found || left_out.size() == most_remembered || !left_out.insert(text).second) return found;
  for (const Wanted& wanted : wanted_) {
    if (wanted.column != column || !is_same_word(text, wanted.text)) continue;
    lines.fail(fmt::format(
        "{} is almost {}, which `where` asks for. If it means the same, list it there too",
        shown(cell), shown(wanted.text)));
  }
  return false;
}

bool RowFilter::drops_as_anonymous(std::string_view user) {
  if (!is_dropped(user)) return false;
  ++selection_.anonymous;
  return true;
}

void RowFilter::note_values(const Lines& lines) const {
  for (size_t column = 0; column < columns_.size(); ++column) {
    const std::vector<std::string> values(left_out_[column].begin(), left_out_[column].end());
    if (values.empty()) continue;
    lines.note(fmt::format("`where` leaves out these values of {}: {}", shown(columns_[column]),
                           listed(values)));
  }
  for (const Wanted& wanted : wanted_) {
    if (wanted.seen) continue;
    lines.note(fmt::format("warning: `where` asks for {} in {}, which no row has",
                           shown(wanted.text), shown(columns_[wanted.column])));
  }
}

void refuse_unrated(bool has_column, const Lines& lines) {
  lines.fail(has_column
                 ? "this row has no rating, which `min_rating` needs. Fill it in or remove the row"
                 : "no ratings were found, and `min_rating` needs them. Set `rating` to where they "
                   "are or, if there are none, remove `min_rating`");
}

}  // namespace antipode
