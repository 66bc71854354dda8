#include "host/store/catalog.hpp"

#include <fmt/core.h>

#include "host/store/statement.hpp"
#include "host/store/stored_json.hpp"
#include "host/system/input_error.hpp"
#include "host/system/json.hpp"

namespace antipode::host {
namespace {

// From the first four columns: path, text, overrides and plugin_folders.
Origin origin_in(SQLite::Statement& row) {
  return {{row.getColumn(0).getString(), row.getColumn(1).getString(),
           parse_json_array(row.getColumn(2).getString())},
          parse_json_array(row.getColumn(3).getString())};
}

void add_plugins(const Configured& configured, std::vector<const Plugin*>& plugins) {
  plugins.push_back(configured.plugin);
  for (const auto& [name, value] : configured.settings) {
    if (const auto* named = std::get_if<std::shared_ptr<const Configured>>(&value.held)) {
      add_plugins(**named, plugins);
    }
  }
}

}  // namespace

std::vector<Origin> shown_origins(SQLite::Database& database, const std::string& experiment) {
  SQLite::Statement rows(database, R"(
      SELECT s.path, s.text, s.overrides, s.plugin_folders, min(s.id) AS first
      FROM source s JOIN experiment e ON e.id = s.experiment
      WHERE e.name = ? AND s.current GROUP BY s.overrides ORDER BY first)");
  rows.bind(1, experiment);
  std::vector<Origin> origins;
  while (rows.executeStep()) origins.push_back(origin_in(rows));
  return origins;
}

StoredRun find_run(SQLite::Database& database, const std::string& prefix) {
  SQLite::Statement rows(database, R"(
      SELECT s.path, s.text, s.overrides, s.plugin_folders,
             r.identity, r.status, r.data_digest, r.plugins, l.seed, c.params
      FROM run r JOIN source s ON s.id = r.source
      JOIN cell l ON l.run = r.id JOIN configuration c ON c.id = l.configuration
      WHERE substr(r.identity, 1, length(?1)) = lower(?1) AND ?1 != '')");
  rows.bind(1, prefix);
  if (!rows.executeStep()) {
    throw InputError(
        fmt::format("no run has the id '{}': `antipode sql \"SELECT run_id, sampler, seed FROM "
                    "runs\"` lists them",
                    prefix));
  }
  const auto text = [&](int column) { return rows.getColumn(column).getString(); };
  StoredRun run{text(4),
                text(5),
                text(6),
                text(7),
                static_cast<uint64_t>(rows.getColumn(8).getInt64()),
                {text(9)},
                origin_in(rows)};
  while (rows.executeStep()) {
    if (text(4) != run.identity) {
      throw InputError(fmt::format("several runs' ids start with '{}': give more of it", prefix));
    }
    run.params.insert(text(9));
  }
  return run;
}

std::vector<const Plugin*> plugins_of(const Plan& plan, const Cell& cell) {
  std::vector<const Plugin*> plugins{plan.data[cell.data].dataset.reader.plugin};
  add_plugins(cell.run.model, plugins);
  if (cell.run.sampler) add_plugins(*cell.run.sampler, plugins);
  return plugins;
}

std::string plugin_digests(const Plan& plan, const Cell& cell) {
  Json digests;
  for (const Plugin* plugin : plugins_of(plan, cell)) {
    digests[fmt::format("{}/{}", kind_name(plugin->kind()), plugin->name())] = plugin->digest;
  }
  return json_text(digests);
}

}  // namespace antipode::host
