#include "host/store/variants.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "host/store/statement.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

std::string Variant::description() const {
  return fmt::format(
      "variant {}: {}", number,
      overrides.empty() ? "the plain file" : fmt::to_string(fmt::join(overrides, ", ")));
}

std::vector<std::string> experiment_names(SQLite::Database& database) {
  std::vector<std::string> names;
  for_each_row(database, "SELECT experiment FROM variant GROUP BY 1 ORDER BY min(id)",
               [&](SQLite::Statement& row) { names.push_back(text_at(row, 0)); });
  return names;
}

std::vector<Variant> variants_of(SQLite::Database& database,
                                 const std::optional<std::string>& experiment) {
  std::vector<Variant> variants;
  for_each_row(
      database, R"(
      SELECT id, experiment, number, overrides, baseline, metrics, path, text FROM variant
      WHERE experiment = ? OR ? ORDER BY min(id) OVER (PARTITION BY experiment), number)",
      [&](SQLite::Statement& row) {
        variants.push_back({integer_at(row, 0), text_at(row, 1), integer_at(row, 2),
                            Json::parse(text_at(row, 3)), text_at(row, 4),
                            Json::parse(text_at(row, 5)), text_at(row, 6), text_at(row, 7)});
      },
      experiment.value_or(""), experiment ? 0 : 1);
  if (!experiment || !variants.empty()) return variants;
  const std::vector<std::string> names = experiment_names(database);
  throw InputError(fmt::format("there is no experiment '{}'; the database has: {}", *experiment,
                               names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
}

Variant find_variant(SQLite::Database& database, const std::optional<std::string>& experiment,
                     std::optional<int64_t> number) {
  std::vector<Variant> variants = variants_of(database, experiment);
  if (variants.empty())
    throw InputError("the database holds no experiment: `antipode run FILE` adds one");
  // A call of release 0.1.0 may have added no cell of its own.
  SQLite::Statement last(database, R"(
      SELECT id FROM variant v WHERE experiment = ? OR ?
      ORDER BY EXISTS (SELECT 1 FROM configuration WHERE variant = v.id) DESC, call DESC, planned_at DESC
      LIMIT 1)");
  const Variant& latest = *std::ranges::find(
      variants, integer_from(last, experiment.value_or(""), experiment ? 0 : 1), &Variant::id);
  if (!number) return latest;
  std::string listed;
  for (const Variant& variant : variants) {
    if (variant.name != latest.name) continue;
    if (variant.number == *number) return variant;
    listed += "\n  " + variant.description();
  }
  throw InputError(fmt::format("'{}' has no variant {}; it has:{}", latest.name, *number, listed));
}

Replicate replicate_at(SQLite::Statement& row, int first) {
  return {row.getColumn(first).getUInt(), row.getColumn(first + 1).getUInt(),
          static_cast<uint64_t>(integer_at(row, first + 2))};
}

std::vector<CellKey> current_cells(SQLite::Database& database, const Variant& variant) {
  std::vector<CellKey> cells;
  for_each_row(
      database, R"(
      SELECT configuration, repeat, fold, seed, run FROM configuration JOIN cell ON configuration = id
      WHERE variant = ? AND current ORDER BY position, configuration, repeat, fold, seed)",
      [&](SQLite::Statement& row) {
        cells.push_back({integer_at(row, 0), replicate_at(row, 1), integer_at(row, 4)});
      },
      variant.id);
  return cells;
}

}  // namespace antipode::host
