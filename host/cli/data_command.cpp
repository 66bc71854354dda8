#include <fmt/core.h>

#include <algorithm>

#include "host/audit/audit.hpp"
#include "host/audit/split_export.hpp"
#include "host/cli/command.hpp"
#include "host/cli/foreground.hpp"
#include "host/experiment/plan.hpp"

namespace antipode::host {
namespace {

int audit_data(const Arguments& arguments) {
  const bool json = arguments.choice("format", {"text", "json"}) == "json";
  const Registry registry = arguments.registry();
  const Plan plan = make_plan(
      read_experiment(arguments.operands().front(), arguments.all(set_option.name)), registry);
  const ForegroundRuntime runtime(arguments);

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
    audit.settings = audited_settings(cell.params, data.split);
    if (!json) fmt::print("{}{}", audits.size() > 1 ? "\n" : "", audit_text(audit));
    if (const auto root = arguments.text("export")) {
      const std::filesystem::path folder = std::filesystem::path(*root) / folders[cell.data];
      const std::vector<std::string> notes = export_split(parts, audit, folder);
      runtime.log(fmt::format("exported {} to {}", audit.digest, folder.string()));
      for (const std::string& note : notes) runtime.log(note);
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
      foreground_threads_option,
      plugins_option},
     {"data experiments/quickstart.toml", "data mine.toml --set dataset.core=10 --format json",
      "data mine.toml --export splits"},
     audit_data});

}  // namespace
}  // namespace antipode::host
