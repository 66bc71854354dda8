#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "antipode/dataset.hpp"
#include "plugins/datasets/text/lines.hpp"

namespace antipode {

// Leaves out, and counts, the rows that the host's selection does not want.
class RowFilter {
 public:
  explicit RowFilter(Selection& selection);

  bool uses(uint32_t flags) const { return (selection_.uses & flags) != 0; }
  bool uses_values() const { return uses(ANTIPODE_USES_RATINGS | ANTIPODE_USES_LABELS); }

  // Those that `where` names, as it spells them.
  const std::vector<std::string>& columns() const { return columns_; }

  // cell(n) is the row's text in columns()[n]. Fails the current line for what may be a wanted
  // value in another spelling.
  template <class Cell>
  bool matches(Cell cell, const Lines& lines) {
    bool all = true;
    for (size_t column = 0; column < columns_.size(); ++column)
      all &= has_value(column, cell(column), lines);
    if (!all) ++selection_.unmatched;
    return all;
  }

  // What `matches` and `drops_as_anonymous` would decide, with nothing counted.
  template <class Cell>
  bool would_keep(Cell cell, std::string_view user) const {
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (!is_wanted(column, cell(column))) return false;
    }
    return !is_dropped(user);
  }

  bool drops_as_anonymous(std::string_view user);

  // Logs the values that were left out, and the wanted ones that no row had.
  void note_values(const Lines& lines) const;

 private:
  struct Wanted {
    size_t column;
    std::string text;
    bool seen = false;
  };

  bool is_wanted(size_t column, std::string_view cell) const;
  bool is_dropped(std::string_view user) const;
  bool has_value(size_t column, std::string_view cell, const Lines& lines);

  Selection& selection_;
  std::vector<std::string> columns_;
  std::vector<Wanted> wanted_;
  std::vector<std::set<std::string>> left_out_;  // the first values, for each column
};

inline constexpr std::string_view anonymous_advice =
    "To leave out all rows with no user, set drop_anonymous = true";

// Fails the current line, whose rating `min_rating` needs.
[[noreturn]] void refuse_unrated(bool has_column, const Lines& lines);

}  // namespace antipode
