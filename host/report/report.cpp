#include "host/report/report.hpp"

#include <algorithm>

#include "host/report/table.hpp"
#include "host/store/database.hpp"

namespace antipode::host::report {
namespace {

std::string report_content(const Records& records, const ReportRequest& request) {
  const std::vector<Comparison> comparisons = compare(records, request.options);
  std::vector<ReportTable> tables;
  for (const Comparison& comparison : comparisons) {
    std::ranges::move(tables_of(comparison), std::back_inserter(tables));
  }
  if (request.format == "latex") return tables_latex(tables);
  std::string text;
  for (const ReportTable& table : tables) {
    if (!text.empty()) text += '\n';
    text += request.format == "markdown" ? table_markdown(table) : table_text(table);
  }
  return text;
}

}  // namespace

Report make_report(const std::filesystem::path& database, const ReportRequest& request) {
  return explaining_faults(database, [&] {
    const Records records(database, request.experiment);
    return Report{report_content(records, request), records.experiment().name,
                  records.experiment_names()};
  });
}

}  // namespace antipode::host::report

std::string antipode::host::comparison_text(const std::filesystem::path& database,
                                            const std::string& experiment) {
  report::ReportRequest request;
  request.experiment = experiment;
  return report::make_report(database, request).content;
}
