// The two formats that are read as they are written.
#include <fmt/format.h>

#include <algorithm>

#include "host/text/escape.hpp"
#include "host/text/table.hpp"

namespace antipode::host {
namespace {

// In terminal cells, as fmt counts them.
size_t display_width(const std::string& text) {
  if (is_plain_ascii(text)) return text.size();
  const size_t ample = 2 * text.size();
  return ample + text.size() - fmt::formatted_size("{:{}}", text, ample);
}

// The heading, a rule of dashes and then the cells, padded to one width.
template <class Written>
std::vector<std::string> padded_column(const TableColumn& column, Written written) {
  std::vector<std::string> lines{written({column.heading}), "---"};
  for (const TableCell& cell : column.cells) lines.push_back(written(cell));
  size_t width = 0;
  for (const std::string& line : lines) width = std::max(width, display_width(line));
  lines[1] = std::string(width, '-');
  for (std::string& line : lines) {
    line.insert(column.numeric ? 0 : line.size(), width - display_width(line), ' ');
  }
  return lines;
}

std::string wrapped(std::string text) {
  constexpr size_t width = 100;
  for (size_t start = 0; text.size() - start > width;) {
    const size_t space = text.rfind(' ', start + width);
    if (space == std::string::npos || space <= start + 2) break;
    text.replace(space, 1, "\n  ");
    start = space + 1;
  }
  return text;
}

}  // namespace

std::string table_text(const Table& table) {
  std::vector<std::string> lines(table.rows() + 2);
  for (const TableColumn& column : table.columns) {
    const auto parts =
        padded_column(column, [](const TableCell& cell) { return printable(cell.text); });
    for (size_t line = 0; line < lines.size(); ++line) lines[line] += parts[line] + "  ";
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  std::string text = fmt::format("{}\n\n{}\n", printable(table.title), fmt::join(lines, "\n"));
  if (!table.notes.empty()) text += '\n';
  for (const std::string& note : table.notes) text += wrapped(printable(note)) + '\n';
  return text;
}

std::string table_markdown(const Table& table) {
  std::vector<std::string> lines(table.rows() + 2, "|");
  for (const TableColumn& column : table.columns) {
    auto parts = padded_column(column, [](const TableCell& cell) {
      const char* stars = cell.rank == Rank::best ? "**" : cell.rank == Rank::runner_up ? "*" : "";
      return stars + markdown_escaped(cell.text) + stars;
    });
    if (column.numeric) parts[1].back() = ':';
    for (size_t line = 0; line < lines.size(); ++line) lines[line] += " " + parts[line] + " |";
  }
  std::string text =
      fmt::format("### {}\n\n{}\n", markdown_escaped(table.title), fmt::join(lines, "\n"));
  if (!table.notes.empty()) text += '\n';
  for (const std::string& note : table.notes) text += "- " + markdown_escaped(note) + '\n';
  return text;
}

}  // namespace antipode::host
