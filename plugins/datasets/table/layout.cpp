#include "plugins/datasets/table/layout.hpp"

#include <fmt/core.h>

#include "plugins/datasets/table/fields.hpp"
#include "plugins/datasets/table/lookalikes.hpp"
#include "plugins/datasets/table/unnamed_columns.hpp"

namespace antipode {
namespace {

// Whether it has what a row of data needs. Titles and the like have not.
bool fills_table(const SampleRow& row, size_t width) {
  const auto filled = [](const std::string& cell) { return !cell.empty(); };
  return !row.comment && row.cells.size() >= width && filled_width(row.cells) <= width &&
         std::ranges::count_if(row.cells, filled) > 1;
}

// Whether a row of unknown names differs from those below it as a header would.
bool stands_out(const Sample& sample, size_t row, const ValueReader& values) {
  const auto& cells = sample.rows[row].cells;
  const auto is_value = [&](std::string_view cell) {
    return is_number(cell) || values.is_date(cell);
  };
  if (std::ranges::any_of(cells, is_value)) return false;
  size_t odd_letters = 0;  // one alone, as in u,a above v1,b, is no sign
  for (size_t column = 0; column < cells.size(); ++column) {
    const std::string& name = cells[column];
    if (is_usual_name(user_role, name)) return true;
    if (!is_missing(name) && (sample.all_cells(row + 1, column, is_value) ||
                              (!has_digit(name) && sample.all_cells(row + 1, column, has_digit)))) {
      odd_letters += name.size();
    }
  }
  return odd_letters > 1;
}

// pandas calls unnamed columns 0, 1, 2, and leaves a corner empty above its index.
bool numbers_the_columns(Names cells) {
  if (cells.size() < 3) return false;
  if (cells.front().empty()) cells = cells.subspan(1);
  for (size_t column = 0; column < cells.size(); ++column) {
    if (cells[column] != std::to_string(column)) return false;
  }
  return true;
}

bool is_header(const Sample& sample, size_t row, const TableSettings& settings,
               const ValueReader& values, const Lines& lines) {
  if (settings.header != HeaderRule::detect) return settings.header == HeaderRule::yes;
  if (sample.header) return true;
  if (numbers_the_columns(sample.rows[row].cells)) {
    lines.fail(R"(this may be a row, or the numbers of the columns. Set header = "no" or "yes")");
  }
  return std::ranges::any_of(roles, [&](Role role) { return settings.columns.is_named(role); }) ||
         stands_out(sample, row, values);
}

// Only what cannot be a row of data is passed over unasked.
void check_lines_above(const Sample& sample, size_t first, const Layout& layout, Lines& lines) {
  for (const SampleRow& row : std::span(sample.rows).first(first)) {
    const bool has_ids = fills_table(row, layout.most_width) &&
                         !row.cells[*layout.columns[user_role]].empty() &&
                         !row.cells[*layout.columns[item_role]].empty();
    if (row.comment || (!layout.header.empty() && !has_ids)) continue;
    lines.point_at(row.line);
    lines.fail(fmt::format(
        "{} stands above the table, which seems to start on line {}. If all above that is a title, "
        "set skip = {}; else correct the line, or set `header` or `separator`",
        listed(row.cells), layout.first_line, layout.first_line - 1));
  }
}

void find_where_columns(const RowFilter& filter, Layout& layout, const Lines& lines) {
  for (const std::string& setting : filter.columns()) {
    std::vector<size_t> found = named_columns(setting, layout.header);
    if (const auto position = column_position(setting)) found = {*position};
    if (found.size() != 1 || found.front() >= layout.most_width) {
      lines.fail(fmt::format("`where` names {}, which is not one of the {} columns. {}",
                             shown(setting), layout.most_width,
                             layout.header.empty()
                                 ? R"(There is no header, so give a position such as "3")"
                                 : "The header has " + listed(layout.header)));
    }
    layout.where_columns.push_back(found.front());
  }
}

void find_columns(const TableSettings& settings, bool labels, Layout& layout, const Lines& lines) {
  auto& columns = layout.columns;
  for (const Role role : roles) {
    columns[role] = settings.columns.position(role);
    if (columns[role] >= layout.most_width) {
      lines.fail(fmt::format("`{}` is column {}, but the table has {}", role_names[role],
                             *columns[role] + 1, layout.most_width));
    }
    if (columns[role]) continue;
    if (layout.header.empty() && settings.columns.is_named(role)) {
      lines.fail(fmt::format(R"(`{}` is a name, but header = "no". Give a position such as "2")",
                             role_names[role]));
    }
    columns[role] = settings.columns.find(role, layout.header, labels, lines);
  }
  for (const Role role : {user_role, item_role}) {
    if (columns[role]) continue;
    const bool in_order = layout.header.empty() || settings.header == HeaderRule::yes;
    if (!in_order || std::ranges::find(columns, size_t{role}) != columns.end()) {
      lines.fail(fmt::format(
          R"(it is unclear which column holds the {0}. Set `{0}` to its name or position{1})",
          role_names[role],
          in_order ? ""
                   : fmt::format(R"(. The header has {}; if that is data, set header = "no")",
                                 listed(layout.header))));
    }
    columns[role] = role;
  }
  if (columns[user_role] == columns[item_role]) {
    lines.fail("the user and the item are the same column. Set both `user` and `item`");
  }
}

// The rows from `first` on that will give a record. What the others hold says nothing of the ids.
Sample kept_rows(const Sample& sample, size_t first, const Layout& layout,
                 const RowFilter& filter) {
  Sample kept{sample.separator, {}, sample.usual_width, {}};
  for (const SampleRow& row : std::span(sample.rows).subspan(first)) {
    const auto cell = [&](size_t column) {
      return column < row.cells.size() ? std::string_view(row.cells[column]) : std::string_view();
    };
    const std::string_view user = cell(*layout.columns[user_role]);
    // Version 0.1, for whose stored runs the host uses no values, counted a repeated header.
    if (filter.uses_values() && layout.repeats_header(user, cell(*layout.columns[item_role])))
      continue;
    if (filter.would_keep([&](size_t n) { return cell(layout.where_columns[n]); }, user))
      kept.rows.push_back(row);
  }
  return kept;
}

}  // namespace

IdSpelling id_spelling(const Words& ids) {
  if (ids.empty()) return IdSpelling::unknown;
  const auto is_float = [](std::string_view id) { return float_as_integer(id).has_value(); };
  const auto is_whole = [&](std::string_view id) { return all_digits(id) || is_float(id); };
  if (std::ranges::all_of(ids, is_float)) return IdSpelling::floats;
  return std::ranges::all_of(ids, is_whole) ? IdSpelling::whole : IdSpelling::other;
}

Layout find_layout(const Sample& sample, const TableSettings& settings, const ValueReader& values,
                   const RowFilter& filter, Lines& lines) {
  const auto filled = std::ranges::find_if(
      sample.rows, [&](const SampleRow& row) { return fills_table(row, sample.usual_width); });
  const size_t first = sample.header.value_or(filled - sample.rows.begin());
  if (first == sample.rows.size()) lines.fail("no row has both a user and an item");
  const SampleRow& top = sample.rows[first];
  lines.point_at(top.line);
  if (!sample.header && filter.uses_values()) check_not_dense(sample, lines);

  Layout layout{sample.separator, top.line, {}, filled_width(top.cells), top.cells.size(), {}};
  if (is_header(sample, first, settings, values, lines)) layout.header = top.cells;
  find_columns(settings, filter.uses_values(), layout, lines);
  find_where_columns(filter, layout, lines);
  const size_t first_data = layout.header.empty() ? first : first + 1;
  if (layout.header.empty()) {
    if (!settings.columns.is_set(item_role)) check_default_order(sample, first, values, lines);
    guess_rating_and_time(sample, first, settings, values, filter, layout, lines);
  }
  const Sample kept = kept_rows(sample, first_data, layout, filter);
  for (const Role role : {user_role, item_role}) {
    const size_t column = *layout.columns[role];
    const Words ids = kept.cells(0, column);
    const bool as_written = settings.exact_ids || (ids.empty() && !filter.uses_values());
    layout.id_spellings[role] = as_written ? IdSpelling::other : id_spelling(ids);
    layout.least_width = std::max(layout.least_width, column + 1);
    if (layout.header.empty() && !settings.exact_ids && filter.uses_values()) {
      check_no_colons(ids, lines);
    }
  }
  if (!settings.exact_ids) check_single_items(kept.cells(0, *layout.columns[item_role]), lines);
  check_lines_above(sample, first, layout, lines);
  return layout;
}

}  // namespace antipode
