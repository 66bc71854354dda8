#include "host/schedule/jobs.hpp"
#include "host/system/input_error.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace antipode::host {
namespace {

// A data set's plugin counts by the data that it gives.
bool has_other_builds(const std::string& binaries, const Inputs& inputs) {
  const Json then = Json::parse(binaries);
  return std::ranges::any_of(inputs.plugins, [&](const auto& plugin) {
    return !plugin.first.starts_with(kind_name(Kind::dataset)) &&
           then.value(plugin.first, "") != plugin.second.digest;
  });
}

}  // namespace

bool is_complete(const RunState& state, const std::vector<std::string>& metrics) {
  return state.status == Status::done &&
         std::ranges::all_of(metrics, [&](const std::string& metric) { return state.has(metric); });
}

Jobs find_jobs(SQLite::Database& database, const RunList& list) {
  const SQLite::Transaction one_lock(database);
  RunTable table(database);
  std::unordered_set<std::string_view> seen;
  Jobs jobs;
  for (size_t index = 0; index < list.cells.size(); ++index) {
    const ListedCell& cell = list.cells[index];
    if (!seen.insert(cell.identity).second) continue;
    ++jobs.runs;
    RunState state = table.state(cell.identity);
    if (state.status == Status::done && has_other_builds(state.binaries, list.inputs[cell.inputs]))
      ++jobs.of_other_builds;
    if (!is_complete(state, list.metrics)) jobs.missing.push_back({index, std::move(state)});
  }
  return jobs;
}

void check_memory(const RunList& list, const Jobs& jobs, double bytes) {
  for (const Job& job : jobs.missing) {
    const ListedCell& cell = list.cells[job.cell];
    if (cell.model_bytes <= bytes) continue;
    throw InputError(
        fmt::format("model '{}' needs {:.1f} GB for the {} users and {} items of '{}', and {:.1f} "
                    "GB are free: take a machine with more, or keep fewer with core",
                    cell.model, cell.model_bytes / 1e9, list.data[cell.data].users,
                    list.data[cell.data].items, cell.dataset, bytes / 1e9));
  }
}

std::string tally_text(const RunList& list, const Jobs& jobs) {
  const size_t cells = list.cells.size();
  const auto to_score = static_cast<size_t>(std::ranges::count_if(
      jobs.missing, [](const Job& job) { return job.found.status == Status::done; }));
  const size_t to_do = jobs.missing.size() - to_score;
  return fmt::format(
      "{}: {} run{}{}, {} done{}, {} to do", list.name, jobs.runs, jobs.runs == 1 ? "" : "s",
      cells == jobs.runs ? "" : fmt::format(" for {} cells", cells), jobs.runs - to_do,
      to_score == 0 ? "" : fmt::format(" ({} to score on new metrics)", to_score), to_do);
}

std::string preview_text(const RunList& list, const Jobs& jobs) {
  std::unordered_set<std::string_view> missing;
  for (const Job& job : jobs.missing) missing.insert(list.cells[job.cell].identity);
  struct Line {
    std::string_view name;
    size_t runs = 0;
    size_t to_do = 0;
  };
  const std::vector<std::string> names = configuration_names(list.cells);
  std::unordered_map<std::string_view, size_t> places;
  std::vector<Line> lines;
  for (size_t index = 0; index < names.size(); ++index) {
    const auto [place, is_new] = places.try_emplace(names[index], lines.size());
    Line& line = is_new ? lines.emplace_back(Line{names[index]}) : lines[place->second];
    ++line.runs;
    line.to_do += missing.count(list.cells[index].identity);
  }
  std::string text = " runs  to do  configuration\n";
  for (const Line& line : lines)
    text += fmt::format("{:>5}  {:>5}  {}\n", line.runs, line.to_do, line.name);
  return text + tally_text(list, jobs) + "\n";
}

}  // namespace antipode::host
