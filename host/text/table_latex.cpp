#include <fmt/format.h>

#include <algorithm>

#include "host/text/escape.hpp"
#include "host/text/table.hpp"

namespace antipode::host {
namespace {

// A float cannot break across pages.
constexpr size_t rows_in_a_float = 24;

// LaTeX lets \@nodocument be \relax once a document has begun.
constexpr const char* latex_opening =
    R"(% Compile this file by itself, or \input it where booktabs and graphicx are loaded.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\antipodebreak{}\def\antipodeend{}
\else
  \documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{booktabs,graphicx}
  \def\antipodebreak{\clearpage}\def\antipodeend{\end{document}}
  \begin{document}
\fi
)";

std::string latex_cell(const TableCell& cell, bool numeric) {
  std::string text = latex_escaped(cell.text);
  if (numeric) {
    const std::string hyphen = latex_escaped("-");
    for (size_t at = 0; (at = text.find(hyphen, at)) != std::string::npos; at += 3) {
      text.replace(at, hyphen.size(), "$-$");
    }
  }
  if (cell.rank == Rank::other) return text;
  return fmt::format("\\{}{{{}}}", cell.rank == Rank::best ? "textbf" : "underline", text);
}

// Remarks take a line of their own, which keeps the table narrow enough to read in print.
std::string latex_row(const Table& table, size_t row) {
  std::vector<std::string> cells;
  for (const TableColumn& column : table.columns) {
    if (!column.is_remark) cells.push_back(latex_cell(column.cells[row], column.numeric));
  }
  std::string lines = fmt::format("{} \\\\\n", fmt::join(cells, " & "));
  if (const std::vector<std::string> remarks = table.remarks(row); !remarks.empty()) {
    lines += fmt::format("\\multicolumn{{{}}}{{l}}{{\\quad\\scriptsize {}}} \\\\\n", cells.size(),
                         latex_escaped(fmt::format("{}", fmt::join(remarks, "; "))));
  }
  return lines;
}

std::string latex_float(const Table& table, size_t first_row) {
  std::string alignments;
  std::vector<std::string> headings;
  for (const TableColumn& column : table.columns) {
    if (column.is_remark) continue;
    alignments += column.numeric ? 'r' : 'l';
    headings.push_back(latex_escaped(column.heading));
  }
  std::string body = fmt::format("{} \\\\\n\\midrule\n", fmt::join(headings, " & "));
  for (size_t row = first_row; row < std::min(table.rows(), first_row + rows_in_a_float); ++row) {
    body += latex_row(table, row);
  }
  std::string notes;
  for (const std::string& note : table.notes) notes += latex_escaped(note) + "\\par\n";
  return fmt::format(R"(
\begin{{table}}[htbp]
\centering\small\setlength{{\tabcolsep}}{{4pt}}
\caption{{{}{}.}}\smallskip
\resizebox{{\ifdim\width>\linewidth\linewidth\else\width\fi}}{{!}}{{%
\begin{{tabular}}{{{}}}
\toprule
{}\bottomrule
\end{{tabular}}}}
\par\smallskip\footnotesize\raggedright
{}\end{{table}}
\antipodebreak
)",
                     latex_escaped(table.title), first_row > 0 ? " (continued)" : "", alignments,
                     body, notes);
}

}  // namespace

std::string tables_latex(const std::vector<Table>& tables) {
  std::string text = latex_opening;
  for (const Table& table : tables) {
    for (size_t row = 0; row < table.rows(); row += rows_in_a_float)
      text += latex_float(table, row);
  }
  return text + "\\antipodeend\n";
}

}  // namespace antipode::host
