#include "host/schedule/planned_call.hpp"

#include <fmt/format.h>
#include <set>
#include "host/store/first_release_runs.hpp"

namespace antipode::host {

PlannedCall::PlannedCall(Plan plan, const std::vector<std::filesystem::path>& plugin_folders,
                         const std::filesystem::path& database, uint32_t threads)
    : plan_(std::move(plan)),
      datasets_(console_, threads, database, plan_.timeout),
      list_(list_runs(plan_, plugin_folders, database,
                      [&](const std::string& label, const Specification& specification) {
                        return datasets_.load(label, specification).facts;
                      })) {
  for (const std::string& note : plan_.notes) console_.line(note);
}

void PlannedCall::describe_data() {
  std::set<std::pair<std::string, std::string>> described;
  for (const ListedCell& cell : list_.cells) {
    const DataFacts& data = list_.data[cell.data];
    if (data.digest.empty() || !described.emplace(cell.dataset, cell.data_digest).second) continue;
    console_.line(fmt::format(
        "{}{}: {} users, {} items; {} training, {} validation and {} test pairs", cell.dataset,
        cell.data_digest == data.digest ? "" : ", first split", data.users, data.items,
        data.train_pairs, data.validation_pairs, data.test_pairs));
    if (data.cold_pairs + data.validation_cold_pairs == 0) continue;
    const bool dropped = plan_.cells.front().run.eval.cold == Cold::drop;
    console_.line(fmt::format(
        "{}: {} test pairs ({} users) and {} validation pairs ({} users) are cold, and {}",
        cell.dataset, data.cold_pairs, data.cold_users, data.validation_cold_pairs,
        data.validation_cold_users, dropped ? "are dropped" : "count as misses"));
  }
}

Jobs PlannedCall::preview(SQLite::Database& database) {
  adopt_first_release_runs(database, plan_, list_);
  return find_jobs(database, list_);
}

RecordedCells PlannedCall::record(SQLite::Database& database) {
  copy_inputs(InputCopies(database.getFilename()));
  const AdoptedRuns adopted = adopt_first_release_runs(database, plan_, list_);
  RecordedCells recorded = record_cells(database, list_, adopted);
  if (recorded.variant.number > 0)
    console_.line(fmt::format("{}: this is {}", list_.name, recorded.variant.description()));
  if (recorded.hidden > 0) {
    console_.line(
        fmt::format("{}: the file, a plugin or the data has changed, so {} finished run{} now in "
                    "the view `history` only",
                    list_.name, recorded.hidden, recorded.hidden == 1 ? " is" : "s are"));
  }
  return recorded;
}

void PlannedCall::copy_inputs(const InputCopies& copies) {
  std::set<std::filesystem::path> copied;
  const auto copy = [&](const auto& original) {
    try {
      if (copied.insert(copies.path(original)).second) copies.keep(original);
    } catch (const std::system_error& error) {
      console_.line(fmt::format(
          "leave {} as it is until the runs have ended, since there is no room for a copy: {}",
          original.path.string(), error.code().message()));
    }
  };
  for (const Inputs& inputs : list_.inputs) {
    for (const auto& [name, build] : inputs.plugins) copy(build);
    for (const auto& [written, file] : inputs.files) copy(file);
  }
}

}  // namespace antipode::host
