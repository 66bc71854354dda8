#include "host/inspect/status.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include "host/artifacts/run_locks.hpp"
#include "host/experiment/run_list.hpp"
#include "host/inspect/out_of_date.hpp"
#include "host/slurm/submission.hpp"
#include "host/store/statement.hpp"
#include "host/system/input_error.hpp"
#include "host/text/escape.hpp"
#include "host/train/run_end.hpp"

namespace antipode::host {
namespace {

constexpr size_t most_listed = 20;
constexpr size_t short_id_length = 12;

struct CellStatus {
  std::string run_id;
  Replicate replicate;
  Status status;
  std::string detail;  // the error, since when it runs, or what has changed since it was done
  std::string name = {};

  bool is_out_of_date() const { return status == Status::done && !detail.empty(); }
};

std::vector<CellStatus> cells_of(SQLite::Database& database, const Variant& variant,
                                 const OutOfDate& out_of_date) {
  std::vector<ListedCell> labelled;
  std::vector<CellStatus> cells;
  for_each_row(
      database, R"(
      SELECT dataset, model, sampler, params, identity, repeat, fold, seed, status,
             CASE status WHEN 'failed' THEN error
                         WHEN 'running' THEN 'on ' || host || ' since ' || started_at END,
             inputs, r.data_digest
      FROM configuration c JOIN cell l ON l.configuration = c.id JOIN run r ON r.id = l.run
      WHERE variant = ? AND current ORDER BY position)",
      [&](SQLite::Statement& row) {
        ListedCell& labels = labelled.emplace_back();
        labels.dataset = text_at(row, 0);
        labels.model = text_at(row, 1);
        labels.sampler = text_at(row, 2);
        labels.params = text_at(row, 3);
        cells.push_back({text_at(row, 4), replicate_at(row, 5), status_named(text_at(row, 8)),
                         text_at(row, 9)});
        const auto changes = out_of_date.find({text_at(row, 10), text_at(row, 11)});
        if (cells.back().status == Status::done && changes != out_of_date.end()) {
          cells.back().detail = fmt::format("{} changed", fmt::join(changes->second, " and "));
        }
      },
      variant.id);
  auto cell = cells.begin();
  for (std::string& name : configuration_names(labelled)) (cell++)->name = std::move(name);
  return cells;
}

// One line for neighbours that differ only in their seeds.
std::vector<std::string> lines_of(const std::vector<const CellStatus*>& cells) {
  std::vector<std::string> lines;
  const CellStatus* last = nullptr;
  for (const CellStatus* cell : cells) {
    const std::string name = cell->name + " " + replicate_name(cell->replicate);
    const bool continues =
        last != nullptr && last->name == cell->name && last->detail == cell->detail;
    if (cell->status == Status::failed || cell->status == Status::running) {
      lines.push_back(
          fmt::format("{} ({:.{}}): {}", name, cell->run_id, short_id_length, cell->detail));
    } else if (cell->is_out_of_date()) {
      if (!continues) lines.push_back(cell->name + ": " + cell->detail);
    } else if (continues && last->replicate.repeat == cell->replicate.repeat &&
               last->replicate.fold == cell->replicate.fold) {
      lines.back() += fmt::format(", {}", cell->replicate.seed);
    } else {
      lines.push_back(name);
    }
    last = cell;
  }
  if (lines.size() > most_listed) {
    lines[most_listed] =
        fmt::format("and {} more, which the view `runs` lists", lines.size() - most_listed);
    lines.resize(most_listed + 1);
  }
  return lines;
}

std::string variant_text(const std::string& title, const std::vector<CellStatus>& cells) {
  std::map<std::string, std::vector<const CellStatus*>> by_state;
  for (const CellStatus& cell : cells)
    by_state[cell.is_out_of_date() ? "out of date" : name_of(cell.status)].push_back(&cell);
  std::vector<std::string> counts;
  std::string details;
  for (const auto& [state, always] : {std::pair{"done", true},
                                      {"out of date", false},
                                      {"running", true},
                                      {"queued", false},
                                      {"interrupted", false},
                                      {"failed", true},
                                      {"missing", true}}) {
    const std::vector<const CellStatus*>& those = by_state[state];
    if (always || !those.empty()) counts.push_back(fmt::format("{} {}", those.size(), state));
    if (state == name_of(Status::done)) continue;
    for (const std::string& line : lines_of(those))
      details += fmt::format("  {:<13}{}\n", state, printable(line));
  }
  return fmt::format("{}: {}\n{}", printable(title), fmt::join(counts, ", "), details);
}

std::string edit_text(const Variant& variant) {
  if (std::error_code missing; !is_regular_file(variant.path, missing) ||
                               access(variant.path.c_str(), R_OK) != 0 ||
                               read_file(variant.path) == variant.text) {
    return "";
  }
  return fmt::format("  {} has been edited since\n", printable(variant.path.filename()));
}

}  // namespace

std::string status_text(const std::filesystem::path& path,
                        const std::optional<std::string>& experiment) {
  SQLite::Database database = open_for_reading(path);
  const RunLocks locks(path, RunLocks::Access::look);
  std::set<std::string> queued;
  try {
    queued = queued_runs(open_submissions(path));
  } catch (const InputError& error) {
    fmt::print(stderr, "runs that Slurm has are shown as missing: {}\n", error.what());
  }
  std::string text;
  explaining_faults(path, [&] {
    const std::vector<Variant> variants = variants_of(database, experiment);
    for (const Variant& variant : variants) {
      std::vector<CellStatus> cells =
          cells_of(database, variant, find_out_of_date(database, path, variant));
      for (CellStatus& cell : cells) {
        // A process that is killed cannot say so, but its lock ends with it.
        if (cell.status == Status::running && !locks.held_elsewhere(cell.run_id))
          cell.status = Status::interrupted;
        const bool waits = cell.status != Status::done && cell.status != Status::running;
        if (waits && queued.contains(cell.run_id)) cell.status = Status::queued;
      }
      const bool is_alone =
          variant.number == 0 && std::ranges::count(variants, variant.name, &Variant::name) == 1;
      text += variant_text(
          is_alone ? variant.name : fmt::format("{} ({})", variant.name, variant.description()),
          cells);
      text += edit_text(variant);
    }
  });
  return text.empty() ? "The database has no experiment yet.\n" : text;
}

}  // namespace antipode::host
