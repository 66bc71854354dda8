#include "plugins/datasets/table/unnamed_columns.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// One wrong cell must be reported, not hide its whole column.
template <class Test>
bool most_cells(const Words& cells, Test test) {
  ptrdiff_t votes = 0;
  for (const std::string_view cell : cells) {
    if (!is_missing(cell)) votes += test(cell) ? 1 : -1;
  }
  return votes > 0;
}

// As 20240131 or 202401.
bool is_compact_date(std::string_view cell) {
  return (cell.size() == 6 || cell.size() == 8) && all_digits(cell) &&
         (cell.starts_with("19") || cell.starts_with("20"));
}

// As in user, item, category, rating.
bool could_be_ratings(const Words& cells, size_t fewest) {
  constexpr double highest_rating = 10;
  return cells.size() >= fewest && std::ranges::all_of(cells, [](std::string_view cell) {
           return plain_number(cell).value_or(0) <= highest_rating;
         });
}

}  // namespace

void guess_rating_and_time(const Sample& sample, size_t first, const TableSettings& settings,
                           const ValueReader& values, const RowFilter& filter, Layout& layout,
                           const Lines& lines) {
  auto& columns = layout.columns;
  const auto is_open = [&](Role role) { return !columns[role] && !settings.columns.is_set(role); };
  const auto is_time = [&](std::string_view cell) {
    constexpr double earliest_epoch_time = 1e8;  // in 1973
    return values.is_date(cell) || plain_number(cell).value_or(0) >= earliest_epoch_time;
  };
  std::vector<size_t> numeric;  // the other columns of numbers, counted from 1
  for (size_t column = 0; column < layout.most_width; ++column) {
    if (layout.reads(column)) continue;
    const Words cells = sample.cells(first, column);
    if (is_open(time_role) && most_cells(cells, is_time)) {
      columns[time_role] = column;
    } else if (most_cells(cells, is_number)) {
      numeric.push_back(column + 1);
    }
  }
  if (std::max(*columns[user_role], *columns[item_role]) > 1) return;

  std::vector<Role> guessed;
  const auto offer = [&](Role role, size_t column) {
    if (!is_open(role) || std::ranges::count(numeric, column + 1) == 0) return;
    columns[role] = column;
    guessed.push_back(role);
  };
  offer(rating_role, 2);
  offer(columns[time_role] == 2 ? rating_role : time_role, 3);

  const bool needs_ratings = filter.uses(ANTIPODE_USES_RATINGS);
  const bool odd_times = std::ranges::count(guessed, time_role) > 0 &&
                         could_be_ratings(sample.cells(first, 3), needs_ratings ? 6 : 20);
  // Left unread, such a column is asked about where the split lacks times.
  const bool odd_ratings = columns[rating_role] == 2 &&
                           std::ranges::count(guessed, rating_role) > 0 &&
                           (most_cells(sample.cells(first, 2), is_compact_date) ||
                            (filter.uses(ANTIPODE_USES_TIMES) && is_open(time_role) &&
                             most_cells(sample.cells(first, 2), is_beyond_ratings)));
  const bool clear = numeric.size() == guessed.size() && !odd_times && !odd_ratings;
  if (!filter.uses_values() || clear) return;
  for (const Role role : guessed) {
    if (role == rating_role ? needs_ratings : filter.uses(ANTIPODE_USES_TIMES)) {
      lines.fail(
          fmt::format("it is unclear which column holds the {0}, since no header names them. Set "
                      "`{0}` to its position; there are numbers in columns {1}",
                      role_names[role], fmt::join(numeric, ", ")));
    }
    columns[role].reset();
  }
}

}  // namespace antipode
