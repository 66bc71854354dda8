#include "host/store/removal.hpp"

#include <fmt/core.h>
#include <set>
#include "host/artifacts/input_copies.hpp"
#include "host/artifacts/run_files.hpp"
#include "host/store/statement.hpp"
#include "host/store/stored_run.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* drop_empty_configurations =
    "DELETE FROM configuration WHERE id NOT IN (SELECT configuration FROM cell)";

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::set<fs::path> files_of_runs(SQLite::Database& database, const RunFiles& files,
                                 const char* sql) {
  std::set<fs::path> paths;
  for_each_row(database, sql,
               [&](SQLite::Statement& row) { paths.insert(files.path(text_at(row, 0))); });
  return paths;
}

std::set<fs::path> files_of_inputs(SQLite::Database& database, const InputCopies& copies) {
  std::set<fs::path> paths;
  for_each_row(database, "SELECT content FROM inputs", [&](SQLite::Statement& row) {
    const Inputs inputs = parse_inputs(text_at(row, 0));
    for (const auto& [name, build] : inputs.plugins) paths.insert(copies.path(build));
    for (const auto& [written, file] : inputs.files) paths.insert(copies.path(file));
  });
  return paths;
}

void find_unused_files(const fs::path& folder, const std::set<fs::path>& used,
                       std::vector<fs::path>& unused, Removal& lines) {
  const size_t before = unused.size();
  uintmax_t bytes = 0;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, missing)) {
    // The folder may be a link to one that holds other things too.
    const std::string name = entry.path().lexically_relative(folder);
    const bool is_ours =
        std::min(name.find_first_not_of("0123456789abcdef"), name.size()) == Digest::hex_length;
    if (!is_ours || !entry.is_regular_file() || used.contains(entry.path())) continue;
    unused.push_back(entry.path());
    bytes += entry.file_size();
  }
  if (unused.size() == before) return;
  lines.push_back(fmt::format("{} of {:.1f} MB in {}",
                              counted(sql_integer(unused.size() - before), "file"),
                              static_cast<double>(bytes) / 1e6, folder.string()));
}

}  // namespace

Removal forget_variants(SQLite::Database& database, const std::vector<Variant>& variants,
                        bool commit) {
  const auto transaction = write_transaction(database);
  SQLite::Statement finished(database, R"(
      SELECT count(DISTINCT run_id) FROM history WHERE experiment = ? AND variant = ? AND status = 'done')");
  SQLite::Statement drop_cells(
      database,
      "DELETE FROM cell WHERE configuration IN (SELECT id FROM configuration WHERE variant = ?)");
  SQLite::Statement drop_variant(database, "DELETE FROM variant WHERE id = ?");
  Removal lines;
  for (const Variant& variant : variants) {
    const int64_t runs = integer_from(finished, variant.name, variant.number);
    const int cells = execute(drop_cells, variant.id);
    database.exec(drop_empty_configurations);
    execute(drop_variant, variant.id);
    lines.push_back(fmt::format("{}, {} ({}, {})", variant.name, variant.description(),
                                counted(cells, "cell"), counted(runs, "finished run")));
  }
  if (commit) transaction->commit();
  return lines;
}

Removal collect_garbage(SQLite::Database& database, bool history, bool commit) {
  // The runs go before the rows that refer to them.
  database.exec("PRAGMA foreign_keys = OFF");
  const auto transaction = write_transaction(database);
  Removal lines;
  if (const int cells = history ? database.exec("DELETE FROM cell WHERE NOT current") : 0;
      cells > 0) {
    database.exec(drop_empty_configurations);
    lines.push_back(counted(cells, "cell") + " that only `history` shows");
  }
  if (const int runs = database.exec("DELETE FROM run WHERE id NOT IN (SELECT run FROM cell)");
      runs > 0) {
    lines.push_back(counted(runs, "run") + " that no cell links to");
    for (const char* table : {"result", "group_result", "curve_point"}) {
      database.exec(fmt::format("DELETE FROM {} WHERE run NOT IN (SELECT id FROM run)", table));
    }
  }
  database.exec(R"(DELETE FROM data WHERE digest NOT IN (SELECT data_digest FROM run);
                   DELETE FROM inputs WHERE key NOT IN (SELECT inputs FROM cell))");

  const RunFiles weights = RunFiles::weights(database.getFilename());
  const RunFiles checkpoints = RunFiles::checkpoints(database.getFilename());
  const InputCopies copies(database.getFilename());
  std::vector<fs::path> unused;
  find_unused_files(weights.folder(), files_of_runs(database, weights, "SELECT identity FROM run"),
                    unused, lines);
  find_unused_files(
      checkpoints.folder(),
      files_of_runs(database, checkpoints, "SELECT identity FROM run WHERE status != 'done'"),
      unused, lines);
  find_unused_files(copies.folder(), files_of_inputs(database, copies), unused, lines);
  if (!commit) return lines;

  transaction->commit();
  for (const fs::path& file : unused) {
    remove(file);
    if (file.parent_path().parent_path() == copies.folder() && is_empty(file.parent_path()))
      remove(file.parent_path());
  }
  database.exec("VACUUM");
  return lines;
}

}  // namespace antipode::host
