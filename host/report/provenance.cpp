#include <fmt/format.h>

#include "host/report/result_tables.hpp"

namespace antipode::host::report {
namespace {

using TextRows = std::set<std::vector<std::string>>;

// The columns from `first_number` on hold numbers.
void add_listing(std::vector<Table>& tables, const char* title,
                 const std::vector<const char*>& headings, size_t first_number,
                 const TextRows& rows, std::vector<std::string> notes = {}) {
  if (rows.empty()) return;
  Table table{title, {}, std::move(notes)};
  for (size_t index = 0; index < headings.size(); ++index) {
    table.columns.push_back({headings[index], index >= first_number, {}});
    for (const auto& row : rows) table.columns.back().cells.push_back({row[index]});
  }
  tables.push_back(std::move(table));
}

// With the defaults that the file leaves unsaid. The data's settings hold local paths.
TextRows resolved_settings(const ExperimentRecord& experiment) {
  std::map<std::string, std::map<std::string, std::set<std::string>>> parts;
  for (const Configuration& setting : experiment.settings) {
    for (const auto& [key, value] : setting.params) {
      const size_t dot = key.find('.');
      std::string part = key.substr(0, dot);
      if (part == "dataset") continue;
      if (part == "model") part += " " + setting.model;
      if (part == "sampler") part += " " + setting.sampler;
      parts[part][key.substr(dot + 1)].insert(value);
    }
  }
  TextRows rows;
  for (const auto& [part, keys] : parts) {
    std::vector<std::string> entries;
    for (const auto& [key, values] : keys) {
      entries.push_back(fmt::format("{}={}", key, fmt::join(values, " | ")));
    }
    rows.insert({part, fmt::format("{}", fmt::join(entries, ", "))});
  }
  return rows;
}

}  // namespace

std::vector<Table> provenance_tables(const ExperimentRecord& experiment) {
  using std::to_string;
  TextRows failures;
  TextRows data;
  std::map<const Provenance*, size_t> origins;
  for (const Configuration& setting : experiment.settings) {
    if (setting.unfinished.contains(Status::failed)) {
      failures.insert({setting.label(), setting.dataset, setting.model, setting.error});
    }
    const std::string digest = setting.param("dataset.digest");
    const DataCounts& counts = experiment.data.at(digest);
    data.insert({setting.dataset, digest, to_string(counts.users), to_string(counts.items),
                 to_string(counts.train_pairs), to_string(counts.validation_pairs),
                 to_string(counts.test_pairs), to_string(counts.cold_pairs)});
    for (const RunRecord& run : setting.runs) ++origins[run.provenance];
  }
  TextRows plugins;
  std::map<std::vector<std::string>, size_t> runs_by_machine;
  for (const auto& [origin, runs] : origins) {
    for (const auto& [name, build] : origin->plugins) {
      plugins.insert({name, build.digest, build.numerics,
                      fmt::format("{:.12}{}", build.commit, build.dirty ? ", edited" : "")});
    }
    runs_by_machine[{origin->version, origin->cpu, origin->instruction_set,
                     to_string(origin->threads)}] += runs;
  }
  TextRows machines;
  for (const auto& [machine, runs] : runs_by_machine) {
    std::vector<std::string> row = machine;
    row.push_back(to_string(runs));
    machines.insert(row);
  }

  std::vector<Table> tables;
  add_listing(tables, "Failures", {"Sampler", "Data set", "Model", "Error"}, 4, failures);
  add_listing(tables, "Data",
              {"Data set", "Digest", "Users", "Items", "Train", "Validation", "Test", "Cold"}, 2,
              data, {"Cold: test pairs whose user or item has no training pair."});
  add_listing(tables, "Machines", {"Antipode", "Processor", "Instructions", "Threads", "Runs"}, 3,
              machines,
              {fmt::format("From {:.16}Z to {:.16}Z.", experiment.first_started,
                           experiment.last_finished)});
  add_listing(tables, "Plugins", {"Plugin", "Hash of its binary", "Numerics", "Commit"}, 4,
              plugins);
  add_listing(tables, "Settings", {"Part", "Values"}, 2, resolved_settings(experiment));
  return tables;
}

}  // namespace antipode::host::report
