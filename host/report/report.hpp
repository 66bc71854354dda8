#pragma once

#include <filesystem>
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
  std::optional<std::string> experiment;  // default: the one that was run last
  std::string format = "text";
  ComparisonOptions options;
  std::optional<size_t> table;    // only the one with this number, from 1
  std::set<std::string> plotted;  // the samplers that plots show beside the baseline; default: all
  std::string plot;               // for svg: which one
  bool column_width = false;      // for svg
};

struct Report {
  std::string content;
  std::string experiment;
  std::vector<std::string> all_experiments;
};

// Throws InputError if the request names what the database lacks, and lists what it has.
Report make_report(const std::filesystem::path& database, const ReportRequest& request);

}  // namespace antipode::host::report
