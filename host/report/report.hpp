#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/report/comparison.hpp"

namespace antipode::host::report {

// The first is the default.
inline const std::vector<std::string> report_formats{"text", "markdown", "latex",
                                                     "csv",  "html",     "svg"};

struct ReportRequest {
  std::string format = "text";
  ComparisonOptions options;
  std::optional<size_t> table;    // only the one with this number, from 1
  std::set<std::string> plotted;  // the samplers that plots show beside the baseline; default: all
  std::string plot;               // for svg: which one
  bool column_width = false;      // for svg
};

// Throws InputError if the request names what the records lack, and lists what they have.
std::string make_report(const Records& records, const ReportRequest& request);

}  // namespace antipode::host::report
