#include "plugins/datasets/text/dense_matrix.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "plugins/datasets/text/values.hpp"

namespace antipode {
namespace {

bool repeats_a_value(const Words& row) {
  return std::set(row.begin() + 1, row.end()).size() + 1 < row.size();
}

// Column 2 would be the items. In a matrix it is like any other: a few values, among them the one
// that stands for no rating and fills most cells.
bool is_dense_matrix(std::span<const Words> rows) {
  constexpr size_t most_ratings = 11;
  constexpr size_t widest_table = 4;
  const size_t width = rows.back().size();
  std::map<std::string_view, size_t> counts;
  std::map<std::string_view, size_t> item_counts;
  std::set<std::pair<std::string_view, std::string_view>> pairs;
  for (const Words& row : rows) {
    if (row.size() != width) return false;
    // Column 1 may name the users.
    for (const std::string_view cell : std::span(row).subspan(1)) {
      if (++counts[cell] == 1 && !is_missing(cell) && !is_number(cell) && cell != "?") return false;
    }
    ++item_counts[row[1]];
    pairs.emplace(row[0], row[1]);
  }
  const auto& [filler, filled] =
      *std::ranges::max_element(counts, {}, &decltype(counts)::value_type::second);
  const size_t cells = rows.size() * (width - 1);
  const bool repeats_pairs = rows.size() >= 8 && 2 * pairs.size() <= rows.size();
  if (width <= widest_table)
    return repeats_pairs && 2 * filled >= cells && counts.size() <= most_ratings &&
           plain_number(filler) == 0.0;
  // Lists of a few items have few values too, but none twice on a line.
  const bool few_values = counts.size() <= most_ratings && 4 * counts.size() <= cells &&
                          std::ranges::all_of(rows, repeats_a_value);
  return few_values ||
         (2 * filled >= cells && item_counts.contains(filler) &&
          (item_counts.size() <= most_ratings || 4 * item_counts[filler] >= rows.size()));
}

}  // namespace

void refuse_dense_matrix(const std::vector<Words>& rows, const Lines& lines) {
  if (rows.size() < 2 || rows.back().size() < 3) return;
  // The first row may name the items.
  if (!is_dense_matrix(rows) && (rows.size() < 3 || !is_dense_matrix(std::span(rows).subspan(1))))
    return;
  lines.fail(
      "this looks like a dense users x items matrix, not like pairs. Save its values, with 0 for "
      "no "
      "rating, by scipy.sparse.save_npz(NAME, scipy.sparse.csr_matrix(VALUES)), and read that file "
      "with the plugin npz");
}

}  // namespace antipode
