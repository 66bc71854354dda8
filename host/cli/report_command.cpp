#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <map>

#include "host/cli/command.hpp"
#include "host/report/report.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

std::string report_format(const Arguments& arguments) {
  if (arguments.has("format")) return arguments.choice("format", report::report_formats);
  if (arguments.has("plot")) return "svg";
  const std::map<std::string, std::string> by_extension{
      {".md", "markdown"}, {".tex", "latex"}, {".csv", "csv"}, {".html", "html"}, {".svg", "svg"}};
  const std::filesystem::path output = arguments.text("output").value_or("");
  return by_extension.contains(output.extension()) ? by_extension.at(output.extension()) : "text";
}

report::ReportRequest report_request(const Arguments& arguments) {
  report::ReportRequest request;
  if (!arguments.operands().empty()) request.experiment = arguments.operands().front();
  request.format = report_format(arguments);
  request.options = {arguments.text("baseline"), arguments.text("metric"),
                     arguments.has("all-settings")};
  request.table = arguments.number("table", 1, 1'000'000);
  for (const std::string& label : arguments.all("sampler")) request.plotted.insert(label);
  request.plot = arguments.text("plot").value_or("");
  request.column_width = arguments.choice("width", {"page", "column"}) == "column";
  if (request.format != "svg" && (arguments.has("plot") || arguments.has("width"))) {
    throw InputError("--plot and --width go with --format svg only");
  }
  if (request.format != "svg" && request.format != "html" && arguments.has("sampler")) {
    throw InputError("--sampler limits plots: it goes with --plot or --format html");
  }
  return request;
}

// Not by renaming, since the file may be a pipe, a device or a link.
void write_report(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    throw InputError(
        fmt::format("cannot write {}: {}", path, std::generic_category().message(errno)));
  }
}

int run_report(const Arguments& arguments) {
  const report::ReportRequest request = report_request(arguments);
  const std::optional<std::string> output = arguments.text("output");
  if (std::error_code absent;
      output && std::filesystem::equivalent(*output, arguments.database(), absent)) {
    throw InputError(fmt::format("--output {} is the database: name another file", *output));
  }
  const report::Report made = report::make_report(arguments.database(), request);
  if (!request.experiment && made.all_experiments.size() > 1) {
    fmt::print(stderr, "reporting on '{}', which was run last; the database holds: {}\n",
               made.experiment, fmt::join(made.all_experiments, ", "));
  }
  if (output) {
    write_report(*output, made.content);
  } else {
    fmt::print("{}", made.content);
  }
  return 0;
}

const CommandRegistration report_command(
    {"report",
     {"[EXPERIMENT]"},
     "Compares the samplers: tables, tests and plots",
     {{"format", "FORMAT",
       "text, markdown, latex, csv, html or svg (default: by --output, or text)"},
      {"output", "FILE", "Where to write (default: standard output)"},
      {"all-settings", nullptr, "Shows every setting, not only each label's best on validation"},
      {"baseline", "LABEL", "The sampler to compare with (default: the experiment's)"},
      {"metric", "METRIC", "The metric whose gains are tested (default: the first)"},
      {"table", "N", "Only the Nth data set and model"},
      {"plot", "NAME", "One plot as SVG: steps, seconds, gains, cost, diagnostics, ..."},
      {"width", "WIDTH", "Of that plot: page (default) or column"},
      {"sampler", "LABEL", "Plots only this sampler, beside the baseline", true},
      db_option},
     {"report", "report paper --output paper.html", "report paper --format latex --all-settings",
      "report paper --plot gains --output gains.svg"},
     run_report});

}  // namespace
}  // namespace antipode::host
