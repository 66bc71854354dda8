#include <fmt/format.h>

#include <map>

#include "host/cli/command.hpp"
#include "host/inspect/out_of_date.hpp"
#include "host/report/report.hpp"
#include "host/system/files.hpp"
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

std::string report_content(const Arguments& arguments, const report::ReportRequest& request) {
  SQLite::Database database = open_for_reading(arguments.database());
  const Variant variant = find_variant(database, arguments.first_operand(), arguments.variant());
  if (const auto names = experiment_names(database);
      !arguments.first_operand() && names.size() > 1) {
    fmt::print(stderr, "reporting on '{}', which was run last; the database holds: {}\n",
               variant.name, fmt::join(names, ", "));
  }
  if (!arguments.variant() && variants_of(database, variant.name).size() > 1) {
    fmt::print(stderr, "reporting on {}, which was run last; `antipode status` lists the others\n",
               variant.description());
  }
  const OutOfDate out_of_date = find_out_of_date(database, arguments.database(), variant);
  return report::make_report({database, variant, std::nullopt, out_of_date}, request);
}

int run_report(const Arguments& arguments) {
  const report::ReportRequest request = report_request(arguments);
  const std::optional<std::string> output = arguments.text("output");
  if (std::error_code absent;
      output && std::filesystem::equivalent(*output, arguments.database(), absent)) {
    throw InputError(fmt::format("--output {} is the database: name another file", *output));
  }
  const std::string content =
      explaining_faults(arguments.database(), [&] { return report_content(arguments, request); });
  if (output) {
    write_output(*output, content);
  } else {
    fmt::print("{}", content);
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
      {"variant", "N", "The variant, as `status` numbers them (default: the last one run)"},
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
