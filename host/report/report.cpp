#include "host/report/report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/report/csv.hpp"
#include "host/report/figure.hpp"
#include "host/report/page.hpp"
#include "host/report/result_tables.hpp"
#include "host/system/input_error.hpp"
#include "host/text/escape.hpp"

namespace antipode::host::report {
namespace {

void keep_requested_table(std::vector<Comparison>& comparisons, const ReportRequest& request) {
  const bool needs_one = request.format == "svg" && comparisons.size() > 1;
  if (!request.table && !needs_one) return;
  if (!request.table || *request.table > comparisons.size()) {
    std::string message = "give --table one of these numbers:";
    for (const Comparison& comparison : comparisons) {
      message += fmt::format("\n  {}  {}", comparison.number, printable(comparison.group.title));
    }
    throw InputError(message);
  }
  std::erase_if(comparisons, [&](const Comparison& each) { return each.number != *request.table; });
}

std::string requested_svg(const Records& records, const Comparison& comparison,
                          const ReportRequest& request) {
  std::vector<std::string> names;
  for (const Figure& figure : figures_of(records, comparison, request.plotted)) {
    if (figure.name == request.plot) {
      return figure_svg(figure, request.column_width ? column_width : page_width);
    }
    names.push_back(figure.name);
  }
  if (names.empty()) throw InputError("there is nothing to plot: no sampler has a finished run");
  throw InputError(fmt::format("give --plot one of: {}", fmt::join(names, ", ")));
}

}  // namespace

std::string make_report(const Records& records, const ReportRequest& request) {
  for (const std::string& label : request.plotted)
    require_sampler(records.experiment(), label, "sampler");
  std::vector<Comparison> comparisons = compare(records, request.options);
  keep_requested_table(comparisons, request);
  if (request.format == "svg") return requested_svg(records, comparisons.front(), request);
  if (request.format == "html") return page_html(records, comparisons, request.plotted);
  if (request.format == "csv") return comparisons_csv(records.experiment().name, comparisons);
  std::vector<Table> tables;
  for (const Comparison& comparison : comparisons) {
    std::ranges::move(tables_of(comparison), std::back_inserter(tables));
  }
  if (request.format == "latex") return tables_latex(tables);
  std::string text;
  for (const Table& table : tables) {
    if (!text.empty()) text += '\n';
    text += request.format == "markdown" ? table_markdown(table) : table_text(table);
  }
  return text;
}

}  // namespace antipode::host::report
