#include "plugins/datasets/table/sample.hpp"

#include <fmt/core.h>

#include <array>
#include <map>

#include "plugins/datasets/table/fields.hpp"

namespace antipode {
namespace {

using SampleLines = std::deque<Lines::Line>;

// The rarer in ordinary text, the earlier.
constexpr std::array<std::string_view, 6> usual_separators{"::", "\t", ";", ",", "|", spaces};
constexpr size_t max_columns = 10000;

// Excel's first line, "sep=;".
std::string declared_separator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  return line.size() > 4 && lower_case(line.substr(0, 4)) == "sep=" ? std::string(1, line[4]) : "";
}

Sample cut_sample(const SampleLines& lines, std::string_view separator,
                  const TableSettings& settings) {
  Sample sample{std::string(separator), {}, 0, {}};
  FieldSplitter splitter(separator, settings.quotes);
  std::map<size_t, size_t> widths;
  for (const auto& [number, text] : lines) {
    const bool comment = is_comment(text);
    const Words& fields = splitter.split_line(std::string_view(text).substr(comment ? 1 : 0));
    if (filled_width(fields) == 0) continue;
    const size_t width = std::min(fields.size(), max_columns);
    sample.rows.push_back({number, comment, {fields.data(), fields.data() + width}});
    if (!comment && width > 1 && ++widths[width] > widths[sample.usual_width]) {
      sample.usual_width = width;
    }
  }
  for (size_t row = 0; row < sample.rows.size() && settings.header != HeaderRule::no; ++row) {
    const auto& [line, comment, cells] = sample.rows[row];
    if ((!comment || cells.size() == sample.usual_width) &&
        settings.columns.recognises(user_role, cells) &&
        settings.columns.recognises(item_role, cells)) {
      sample.header = row;
      break;
    }
  }
  return sample;
}

bool cuts_most_rows(const Sample& sample) {
  size_t cut = 0;
  size_t whole = 0;
  for (const SampleRow& row : sample.rows) {
    if (!row.comment) ++(row.cells.size() > 1 ? cut : whole);
  }
  return cut > 0 && cut >= whole;
}

// "1 2 4,5" may be three fields, or the user "1 2 4" and the item "5".
bool is_rival(const Sample& other, const Sample& chosen) {
  return other.usual_width > chosen.usual_width &&
         std::ranges::all_of(
             other.rows,
             [&](const SampleRow& row) { return row.cells.size() == other.usual_width; }) &&
         chosen.all_cells(0, 0, [&](std::string_view user) {
           return user.find(other.separator) != std::string::npos;
         });
}

}  // namespace

Words Sample::cells(size_t first, size_t column) const {
  Words found;
  for (const SampleRow& row : std::span(rows).subspan(first)) {
    if (row.cells.size() == usual_width && column < usual_width) found.push_back(row.cells[column]);
  }
  return found;
}

Sample take_sample(Lines& lines, const TableSettings& settings) {
  SampleLines first = lines.sample();
  const std::string declared = first.empty() ? "" : declared_separator(first.front().text);
  if (!declared.empty()) first.pop_front();
  if (first.empty()) return {};
  lines.point_at(first.front().number);
  const std::string& known = settings.separator.empty() ? declared : settings.separator;

  std::vector<Sample> samples;
  for (const std::string_view separator : usual_separators) {
    samples.push_back(cut_sample(first, known.empty() ? separator : known, settings));
    if (!known.empty()) break;
  }
  const auto likely = std::ranges::find_if(samples, cuts_most_rows);
  if (likely != samples.end() && likely->header) return *likely;
  for (const Sample& sample : samples) {
    // A title may well have the words "user" and "item".
    if (sample.header && sample.separator != spaces) return sample;
  }
  if (likely == samples.end()) {
    lines.fail(fmt::format(
        "{} is not cut into a user and an item by {}. Set `separator` to what stands between them",
        shown(first.front().text),
        known.empty() ? "any usual separator" : "the separator " + separator_name(known)));
  }
  for (auto other = likely + 1; other != samples.end(); ++other) {
    if (!is_rival(*other, *likely)) continue;
    lines.fail(fmt::format("the separator in {} may be {} or {}. Set `separator` to one of them",
                           shown(first.front().text), separator_name(likely->separator),
                           separator_name(other->separator)));
  }
  const auto usual = [&](const SampleRow& row) {
    return row.comment || row.cells.size() == likely->usual_width;
  };
  if (2 * static_cast<size_t>(std::ranges::count_if(likely->rows, usual)) < likely->rows.size()) {
    lines.fail(fmt::format(
        R"(with separator = {}, most lines differ in their number of fields. If each lists one )"
        R"(user's items, set plugin = "adjacency"; else set `separator`)",
        separator_name(likely->separator)));
  }
  return *likely;
}

std::string separator_name(std::string_view separator) {
  return fmt::format("\"{}\"", separator == "\t" ? "\\t" : separator);
}

}  // namespace antipode
