#include "plugins/datasets/text/row_filter.hpp"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

RowFilter::RowFilter(Selection& selection) : selection_(selection) {
  for (const auto& [column, value] : std::span(selection.where, selection.where_count)) {
    const auto place = static_cast<size_t>(std::ranges::find(columns_, column) - columns_.begin());
    if (place == columns_.size()) columns_.emplace_back(column);
    wanted_.push_back({place, plain_spelling(trimmed(value))});
  }
}

bool RowFilter::has_value(size_t column, std::string_view cell) {
  const std::string text = plain_spelling(cell);
  bool found = false;
  for (Wanted& wanted : wanted_) {
    if (wanted.column == column && wanted.text == text) found = wanted.seen = true;
  }
  return found;
}

bool RowFilter::drops_as_anonymous(std::string_view user) {
  if (selection_.drop_anonymous == 0 || !is_missing(user)) return false;
  ++selection_.anonymous;
  return true;
}

void RowFilter::note_unseen_values(const Lines& lines) const {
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
