// A table, ready to be written in any format.
#pragma once

#include <string>
#include <vector>

namespace antipode::host {

enum class Rank { other, best, runner_up };

struct TableCell {
  std::string text;
  Rank rank = Rank::other;
};

struct TableColumn {
  std::string heading;
  bool numeric;
  std::vector<TableCell> cells;
  bool is_remark = false;  // HTML and LaTeX set it under the label
};

// All of its text is plain: each format escapes it.
struct Table {
  std::string title;
  std::vector<TableColumn> columns;
  std::vector<std::string> notes;

  size_t rows() const { return columns.front().cells.size(); }
  std::vector<std::string> remarks(size_t row) const {
    std::vector<std::string> texts;
    for (const TableColumn& column : columns) {
      if (column.is_remark && !column.cells[row].text.empty())
        texts.push_back(column.cells[row].text);
    }
    return texts;
  }
};

std::string table_text(const Table& table);
std::string table_markdown(const Table& table);
// Compiles by itself, and also through \input.
std::string tables_latex(const std::vector<Table>& tables);

}  // namespace antipode::host
