// The report's tables, ready to be written in any format.
#pragma once

#include <string>
#include <vector>

#include "host/report/comparison.hpp"

namespace antipode::host::report {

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
struct ReportTable {
  std::string title;
  std::vector<TableColumn> columns;
  std::vector<std::string> notes;

  size_t rows() const { return columns.front().cells.size(); }
  std::vector<std::string> remarks(size_t row) const;
};

// The scores, and then convergence if there is any to show.
std::vector<ReportTable> tables_of(const Comparison& comparison);

// What failed, and the data, machines and plugins behind the rest.
std::vector<ReportTable> provenance_tables(const ExperimentRecord& experiment);

std::string table_text(const ReportTable& table);
std::string table_markdown(const ReportTable& table);
// Compiles by itself, and also through \input.
std::string tables_latex(const std::vector<ReportTable>& tables);

}  // namespace antipode::host::report
