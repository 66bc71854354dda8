#include "host/inspect/status.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/slurm/submission.hpp"
#include "host/store/database.hpp"
#include "host/store/run_files.hpp"
#include "host/store/stored_json.hpp"
#include "host/system/input_error.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

constexpr size_t most_listed = 20;
constexpr size_t short_id_length = 12;

struct CellStatus {
  std::string run_id;
  int64_t seed;
  std::string status;
  std::string error;
  std::string since;
  std::string name = {};
};

std::vector<CellStatus> cells_of(SQLite::Database& database, const std::string& experiment) {
  SQLite::Statement rows(database, R"(
      SELECT dataset, model, sampler, params, run_id, seed, status, error,
             format('on %s since %s', host, started_at)
      FROM runs WHERE experiment = ? ORDER BY position)");
  rows.bind(1, experiment);
  const auto text = [&](int column) { return rows.getColumn(column).getString(); };
  std::deque<std::string> params;
  std::vector<LabelledParams> settings;
  std::vector<CellStatus> cells;
  while (rows.executeStep()) {
    settings.push_back({text(0) + " " + text(1) + " " + text(2), params.emplace_back(text(3))});
    cells.push_back({text(4), rows.getColumn(5).getInt64(), text(6), text(7), text(8)});
  }
  auto cell = cells.begin();
  for (std::string& name : distinct_names(settings)) (cell++)->name = std::move(name);
  return cells;
}

// One line for neighbours that differ only in their seeds.
std::vector<std::string> lines_of(const std::vector<CellStatus>& cells, std::string_view status) {
  std::vector<std::string> lines;
  const CellStatus* last = nullptr;
  for (const CellStatus& cell : cells) {
    if (cell.status != status) continue;
    if (status == "failed" || status == "running") {
      lines.push_back(fmt::format("{} seed {} ({:.{}}): {}", cell.name, cell.seed, cell.run_id,
                                  short_id_length, status == "failed" ? cell.error : cell.since));
    } else if (last != nullptr && last->name == cell.name) {
      lines.back() += fmt::format(", {}", cell.seed);
    } else {
      lines.push_back(fmt::format("{} seed {}", cell.name, cell.seed));
    }
    last = &cell;
  }
  return lines;
}

std::string experiment_text(const std::string& name, const std::vector<CellStatus>& cells) {
  std::vector<std::string> counts;
  std::string details;
  for (const std::string_view status :
       {"done", "running", "queued", "interrupted", "failed", "missing"}) {
    const auto count = std::ranges::count(cells, status, &CellStatus::status);
    if (count == 0 && (status == "queued" || status == "interrupted")) continue;
    counts.push_back(fmt::format("{} {}", count, status));
    if (status == "done") continue;
    std::vector<std::string> lines = lines_of(cells, status);
    if (lines.size() > most_listed) {
      lines[most_listed] =
          fmt::format("and {} more, which the view `runs` lists", lines.size() - most_listed);
      lines.resize(most_listed + 1);
    }
    for (const std::string& line : lines) {
      details += fmt::format("  {:<13}{}\n", status, printable(line));
    }
  }
  return fmt::format("{}: {}\n{}", printable(name), fmt::join(counts, ", "), details);
}

std::vector<std::string> chosen_experiments(SQLite::Database& database,
                                            const std::optional<std::string>& wanted) {
  std::vector<std::string> names;
  SQLite::Statement rows(database, "SELECT name FROM experiment ORDER BY id");
  while (rows.executeStep()) names.push_back(rows.getColumn(0).getString());
  if (!wanted) return names;
  if (std::ranges::count(names, *wanted) > 0) return {*wanted};
  throw InputError(fmt::format("there is no experiment '{}'; the database has: {}", *wanted,
                               names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

}  // namespace

std::string status_text(const std::filesystem::path& path,
                        const std::optional<std::string>& experiment) {
  SQLite::Database database = open_for_reading(path);
  const Claims claims(path, Claims::Access::look);
  std::set<std::string> queued;
  try {
    queued = queued_runs(open_submissions(path));
  } catch (const InputError& error) {
    fmt::print(stderr, "runs that Slurm has are shown as missing: {}\n", error.what());
  }
  std::string text;
  explaining_faults(path, [&] {
    for (const std::string& name : chosen_experiments(database, experiment)) {
      std::vector<CellStatus> cells = cells_of(database, name);
      for (CellStatus& cell : cells) {
        // A process that is killed cannot say so, but its claim ends with it.
        if (cell.status == "running" && !claims.held_elsewhere(cell.run_id))
          cell.status = "interrupted";
        const bool waits = cell.status != "done" && cell.status != "running";
        if (waits && queued.contains(cell.run_id)) cell.status = "queued";
      }
      text += experiment_text(name, cells);
    }
  });
  return text.empty() ? "The database has no experiment yet.\n" : text;
}

}  // namespace antipode::host
