#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "host/audit/audit.hpp"
#include "host/audit/split_export.hpp"
#include "host/cli/command.hpp"
#include "host/experiment/plan.hpp"
#include "host/report/escape.hpp"

namespace antipode::host {
namespace {

void report_to_standard_error(Runtime& runtime) {
  runtime.log = [](std::string_view line) {
    fmt::print(stderr, "{}\n", report::printable(std::string(line)));
  };
  if (isatty(STDERR_FILENO) == 0) return;
  runtime.progress = [](std::string_view activity, uint64_t done, uint64_t total) {
    const bool under_way = done < total;
    fmt::print(stderr, "\033[K{}\r",
               under_way ? fmt::format("{}: {}%", activity, 100 * done / total) : "");
    return true;
  };
}

int audit_data(const Arguments& arguments) {
  const bool json = arguments.choice("format", {"text", "json"}) == "json";
  const Registry registry = arguments.registry();
  const Plan plan = make_plan(
      read_experiment(arguments.operands().front(), arguments.all(set_option.name)), registry);
  Runtime runtime(arguments.threads().value_or(available_cores()));
  report_to_standard_error(runtime);

  std::vector<std::string> labels(plan.data.size());
  std::ranges::transform(plan.data, labels.begin(), &PlannedData::label);
  const std::vector<std::string> folders = export_names(labels);
  std::vector<Audit> audits;
  for (const Cell& cell : plan.cells) {
    if (cell.data < audits.size()) continue;
    const PlannedData& data = plan.data[cell.data];
    const Parts parts = load_parts(data.dataset, data.split, runtime);
    Audit& audit = audits.emplace_back(audit_parts(parts));
    audit.label = data.label;
    audit.settings = audited_settings(cell.params);
    if (!json) fmt::print("{}{}", audits.size() > 1 ? "\n" : "", audit_text(audit));
    if (const auto root = arguments.text("export")) {
      const std::filesystem::path folder = std::filesystem::path(*root) / folders[cell.data];
      export_split(parts, folder);
      runtime.log(fmt::format("exported {} to {}", audit.digest, folder.string()));
    }
  }
  if (json) fmt::print("{}", audits_json(audits));
  return 0;
}

const CommandRegistration data_command(
    {"data",
     {"FILE"},
     "Audits an experiment's data sets, and exports their splits",
     {{"format", "FORMAT", "text (default) or json"},
      {"export", "DIR", "Writes each split to DIR/LABEL, for LightGCN-PyTorch and RecBole"},
      set_option,
      {"threads", "N", "Threads to use (default: all cores)"},
      plugins_option},
     {"data experiments/quickstart.toml", "data mine.toml --set dataset.core=10 --format json",
      "data mine.toml --export splits"},
     audit_data});

}  // namespace
}  // namespace antipode::host
