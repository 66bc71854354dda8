#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/report/comparison.hpp"

namespace antipode::host::report {

// The first is the default.
inline const std::vector<std::string> report_formats{"text", "markdown", "latex"};

struct ReportRequest {
  std::optional<std::string> experiment;  // default: the one that was run last
  std::string format = "text";
  ComparisonOptions options;
};

struct Report {
  std::string content;
  std::string experiment;
  std::vector<std::string> all_experiments;
};

// Throws InputError if the request names what the database lacks, and lists what it has.
Report make_report(const std::filesystem::path& database, const ReportRequest& request);

}  // namespace antipode::host::report
