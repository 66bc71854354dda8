#include "plugins/datasets/table/lookalikes.hpp"

#include <fmt/core.h>

#include <set>

#include "plugins/datasets/text/dense_matrix.hpp"

namespace antipode {
namespace {

// Users 0, 1, 2, ... with one item each look alike, but they seldom share it with a neighbour.
bool starts_with_row_numbers(const Sample& sample, size_t first) {
  constexpr size_t fewest_rows = 20;
  const Words numbers = sample.cells(first, 0);
  const Words users = sample.cells(first, 1);
  size_t repeats = 0;
  for (size_t row = 1; row < numbers.size(); ++row) {
    if (numbers[row] != std::to_string(row)) return false;
    repeats += users[row] == users[row - 1] ? 1 : 0;
  }
  return sample.usual_width > 2 && numbers.size() >= fewest_rows && 2 * repeats > numbers.size();
}

}  // namespace

void check_default_order(const Sample& sample, size_t first, const ValueReader& values,
                         const Lines& lines) {
  const auto refuse = [&](std::string_view sign) {
    lines.fail(fmt::format(R"({}, and no header names the columns. Set `user` and `item` to their )"
                           R"(positions, such as user = "2")",
                           sign));
  };
  const auto is_date = [&](std::string_view cell) { return values.is_date(cell); };
  const auto is_asin = [](std::string_view id) { return id.size() == 10; };
  const auto is_reviewer = [](std::string_view id) { return id.starts_with('A'); };
  for (const size_t column : {0, 1}) {
    if (sample.all_cells(first, column, is_date)) {
      refuse(fmt::format("column {} holds dates", column + 1));
    }
  }
  if (sample.all_cells(first, 0, is_asin) && sample.all_cells(first, 1, is_reviewer)) {
    refuse("this looks like Amazon's ratings, which have the item first");
  }
  if (starts_with_row_numbers(sample, first)) refuse("column 1 seems to number the rows");
  if (sample.usual_width > roles.size() &&
      !sample.all_cells(first, roles.size(),
                        [](std::string_view cell) { return !is_number(cell); })) {
    const Words users = sample.cells(first, 0);
    if (users.size() > 1 && std::set(users.begin(), users.end()).size() == users.size()) {
      lines.fail(
          R"(there are many numbers on each line, and no line repeats another's first. If each lists one user's items, set plugin = "adjacency"; else give the table a header)");
    }
    refuse("there are more numbers than a user, an item, a rating and a time");
  }
}

void check_not_dense(const Sample& sample, const Lines& lines) {
  std::vector<Words> rows;
  for (const SampleRow& row : sample.rows) {
    if (row.comment || row.cells.size() != sample.usual_width) continue;
    rows.emplace_back(row.cells.begin(), row.cells.end());
  }
  refuse_dense_matrix(rows, lines);
}

void check_no_colons(const Words& cells, const Lines& lines) {
  std::set<std::string_view> starts;
  for (const std::string_view cell : cells) {
    const size_t colon = cell.find(':');
    if (colon == std::string_view::npos) return;
    starts.insert(cell.substr(0, colon));
  }
  // Ids such as track:7 all start with one word.
  if (starts.empty() || (starts.size() == 1 && !has_digit(*starts.begin()))) return;
  lines.fail(fmt::format(
      R"({} looks like two fields, not like an id. If each line is USER:ITEM ITEM ..., set plugin = "adjacency"; else rewrite the file with one separator and a header)",
      shown(cells.front())));
}

void check_single_items(const Words& cells, const Lines& lines) {
  Words words;
  const auto is_list = [&](std::string_view cell) {
    split_words(cell, words, "[,;|]");
    return words.size() > 1 && std::ranges::all_of(words, all_digits) && !is_number(cell);
  };
  if (2 * static_cast<size_t>(std::ranges::count_if(cells, is_list)) <= cells.size()) return;
  lines.fail(R"(the items are lists of numbers. Set plugin = "adjacency" or, if each list is one )"
             R"(id, exact_ids = true)");
}

}  // namespace antipode
