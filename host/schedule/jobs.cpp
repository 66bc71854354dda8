#include "host/schedule/jobs.hpp"

#include <algorithm>
#include <unordered_set>

#include "host/store/stored_json.hpp"

namespace antipode::host {

bool is_complete(const RunState& state, const RunSpec& spec) {
  return state.status == "done" &&
         std::ranges::all_of(spec.eval.metrics, [&](const Metric& metric) {
           return state.metrics.contains(metric.name());
         });
}

std::vector<Job> missing_jobs(SQLite::Database& database, const Matrix& matrix) {
  const SQLite::Transaction one_lock(database);
  Ledger ledger(database);
  std::unordered_set<std::string_view> seen;
  std::vector<Job> jobs;
  for (size_t cell = 0; cell < matrix.identities.size(); ++cell) {
    if (!seen.insert(matrix.identities[cell]).second) continue;
    RunState state = ledger.state(matrix.identities[cell]);
    if (!is_complete(state, matrix.plan.cells[cell].run)) jobs.push_back({cell, std::move(state)});
  }
  return jobs;
}

std::vector<std::string> configuration_names(const Plan& plan) {
  std::vector<LabelledParams> cells;
  cells.reserve(plan.cells.size());
  for (const Cell& cell : plan.cells) {
    cells.push_back({plan.data[cell.data].label + " " + cell.model_label + " " + cell.sampler_label,
                     cell.params});
  }
  return distinct_names(cells);
}

}  // namespace antipode::host
