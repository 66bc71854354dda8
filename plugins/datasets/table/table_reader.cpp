#include "plugins/datasets/table/table_reader.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "plugins/datasets/table/fields.hpp"

namespace antipode {
namespace {

// A spreadsheet saves a long number as 9.78014E+12, which many ids then share.
bool is_rounded_number(std::string_view id) {
  return id.size() > 4 && id.substr(id.size() - 4, 2) == "E+" && is_number(id);
}

bool has_thousands_marks(std::string_view id, char mark) {
  return id.size() > 4 && id[id.size() - 4] == mark && id.find(mark) <= 3 && id[0] != '0' &&
         is_number(id);
}

bool is_among(std::string_view id, std::initializer_list<std::string_view> words) {
  return !is_digit(id.front()) && std::ranges::find(words, id) != words.end();
}

std::string_view field_at(const Words& fields, size_t column) {
  return column < fields.size() ? fields[column] : std::string_view();
}

}  // namespace

TableReader::TableReader(Layout layout, const TableSettings& settings, ValueReader values,
                         RowFilter& filter, Lines& lines)
    : layout_(std::move(layout)),
      settings_(settings),
      values_(std::move(values)),
      filter_(filter),
      lines_(lines) {
  if (layout_.separator == ";") values_.distrust_points();
  if (const auto column = layout_.columns[rating_role]; column && !layout_.header.empty()) {
    labels_ = LabelColumn(layout_.header[*column], filter);
  }
  const Lacking lacking(settings.columns, filter, layout_.columns[rating_role].has_value(),
                        layout_.columns[time_role].has_value());
  for (size_t column = 0; column < layout_.most_width; ++column) {
    const bool named = !layout_.header.empty() && !layout_.header[column].empty();
    UnreadColumn unread(named ? layout_.header[column] : std::to_string(column + 1), lacking);
    if (!layout_.reads(column) && unread.watching())
      unread_.emplace_back(column, std::move(unread));
  }
}

void TableReader::read(const RecordSink& sink) {
  FieldSplitter splitter(layout_.separator, settings_.quotes);
  while (const auto line = lines_.next()) {
    if (lines_.number() < layout_.first_line) {
      lines_.tally("lines above the table");
    } else if (lines_.number() > layout_.first_line || layout_.header.empty()) {
      add_row(splitter.split_row(*line, lines_), sink);
    }
  }
  filter_.note_values(lines_);
  for (const Role role : {user_role, item_role}) {
    if (layout_.id_spellings[role] != IdSpelling::floats) continue;
    lines_.note(fmt::format("{} ids such as 12.0 are read as 12", role_names[role]));
  }
  lines_.point_at(layout_.first_line);
  for (const auto& [column, unread] : unread_) unread.check(lines_);
  constexpr uint64_t rows_that_tell = 20;
  if (!suspect_.empty() && rows_ > rows_that_tell) {
    lines_.fail(fmt::format(
        R"({} occur on no other line, so they may be a header. Set header = "yes" or "no")",
        listed(suspect_)));
  }
}

void TableReader::add_row(const Words& fields, const RecordSink& sink) {
  const size_t filled = filled_width(fields);
  if (filled == 0) return lines_.tally("rows of bare separators");
  if (fields.size() < layout_.least_width || filled > layout_.most_width) refuse_width(fields);
  const std::string_view user = cell(fields, user_role);
  const std::string_view item = cell(fields, item_role);
  if (layout_.header.empty()) {
    if (settings_.header == HeaderRule::detect) watch_for_header(user, item);
  } else if (layout_.repeats_header(user, item)) {
    return lines_.tally("repeats of the header");
  }
  if (!filter_.matches([&](size_t n) { return field_at(fields, layout_.where_columns[n]); },
                       lines_) ||
      filter_.drops_as_anonymous(user)) {
    return;
  }
  for (auto& [column, unread] : unread_) {
    if (unread.watching()) unread.see(field_at(fields, column));
  }
  const std::string_view user_id = id(user, user_role);
  const std::string_view item_id = id(item, item_role);
  const std::string_view rating = cell(fields, rating_role);
  const std::string_view time = cell(fields, time_role);
  const Record record =
      make_record(user_id, item_id, rating.empty() ? absent : values_.rating(rating, lines_),
                  time.empty() ? absent : values_.time(time, lines_));
  if (std::isnan(record.rating) && filter_.uses(ANTIPODE_USES_RATINGS)) {
    refuse_unrated(layout_.columns[rating_role].has_value(), lines_);
  }
  labels_.see(record.rating, lines_);
  sink.add(record);
}

std::string_view TableReader::cell(const Words& fields, Role role) const {
  return field_at(fields, layout_.columns[role].value_or(fields.size()));
}

std::string_view TableReader::id(std::string_view text, Role role) {
  IdSpelling& spelling = layout_.id_spellings[role];
  if (spelling == IdSpelling::unknown) spelling = id_spelling({text});
  if (all_digits(text)) return text;
  if (text.empty()) {
    lines_.fail(fmt::format("the row has no {} in column {}. {}", role_names[role],
                            *layout_.columns[role] + 1,
                            role == user_role ? anonymous_advice : "Fill it in or remove the row"));
  }
  const bool missing = is_among(text, {"NA", "NaN", "nan", "NULL", "\\N"});
  if (role == user_role && missing && !settings_.exact_ids) {
    lines_.fail(
        fmt::format("the user {} stands for a missing value. {}", shown(text), anonymous_advice));
  }
  if (role == user_role && !is_digit(text.front()) && is_missing(text)) {
    lines_.tally(
        "warning: rows whose user, such as NA or null, is taken as a real id (see drop_anonymous)");
  }
  if (settings_.exact_ids) return text;
  const auto refuse = [&](std::string_view fault) {
    lines_.fail(fmt::format("the {} {} {} or, if it is a real id, set exact_ids = true",
                            role_names[role], shown(text), fault));
  };
  if (text.find('\n') != std::string_view::npos) refuse("has a line break. Look for a stray quote");
  if (is_rounded_number(text) || has_thousands_marks(text, ',') ||
      (layout_.separator.front() == ';' && has_thousands_marks(text, '.'))) {
    refuse("was formatted as a number by a spreadsheet. Export the column as text");
  }
  if (missing) refuse("stands for a missing value. Remove the row");
  // Stored runs of version 0.1, for which the host uses no values, took these as ids.
  if (filter_.uses_values()) {
    if (is_among(text, {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"})) {
      refuse("is a spreadsheet's error. Correct it");
    }
    if (text.starts_with('\xEF') && all_digits(narrowed(text)))
      refuse("has full-width digits. Correct it");
  }
  if (role == user_role && is_among(text, {"Total", "TOTAL", "Grand Total"})) {
    refuse("marks a row of sums. Remove the row");
  }
  if (spelling == IdSpelling::other) return text;
  const auto integer = float_as_integer(text);
  if (integer && spelling == IdSpelling::floats) return integer_ids_[role] = *integer;
  if (integer && filter_.uses_values()) {
    refuse("is written as a float, unlike others in its column. Write them all alike");
  }
  return text;
}

void TableReader::refuse_width(const Words& fields) const {
  const bool too_many = fields.size() > layout_.most_width;
  const bool commas = layout_.separator == ",";
  lines_.fail(fmt::format(
      "the row {} has {} fields with separator = {}, but line {} has {}. {}", shown(fields.front()),
      fields.size(), separator_name(layout_.separator), layout_.first_line, layout_.least_width,
      too_many && commas ? "A field with a comma in it, also a decimal comma, needs quotes"
      : layout_.separator == spaces ? "If each line lists one user's items, set plugin = "
                                      "\"adjacency\"; else check `separator`"
      : too_many                    ? "A field with the separator in it needs quotes"
                 : "Is the row cut off or no data, or is its `separator` another?"));
}

void TableReader::watch_for_header(std::string_view user, std::string_view item) {
  const bool words = !has_digit(user) && !has_digit(item);
  if (words && is_usual_name(user_role, user) && is_usual_name(item_role, item)) {
    lines_.fail(R"(a header stands among the rows. Move it to the top, or set header = "no")");
  }
  if (rows_++ == 0) {
    const bool values = layout_.columns[rating_role] || layout_.columns[time_role];
    if (words && !values && user.size() > 1) suspect_ = {std::string(user), std::string(item)};
  } else if (!suspect_.empty() && (user == suspect_[0] || item == suspect_[1])) {
    suspect_.clear();
  }
}

}  // namespace antipode
