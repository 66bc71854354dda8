#include "host/store/catalog.hpp"

#include <fmt/core.h>

#include "host/experiment/json_text.hpp"
#include "host/store/statement.hpp"
#include "host/store/stored_json.hpp"
#include "host/system/input_error.hpp"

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
             r.identity, r.status, r.data_digest, r.plugins
      FROM run r JOIN source s ON s.id = r.source
      WHERE substr(r.identity, 1, length(?1)) = lower(?1) AND ?1 != '')");
  rows.bind(1, prefix);
  if (!rows.executeStep()) {
    throw InputError(
        fmt::format("no run has the id '{}': `antipode sql \"SELECT run_id, sampler, seed FROM "
                    "runs\"` lists them",
                    prefix));
  }
  StoredRun run{rows.getColumn(4).getString(), rows.getColumn(5).getString(),
                rows.getColumn(6).getString(), rows.getColumn(7).getString(), origin_in(rows)};
  if (rows.executeStep()) {
    throw InputError(fmt::format("several runs' ids start with '{}': give more of it", prefix));
  }
  return run;
}

std::vector<const Plugin*> plugins_of(const RunSpec& run) {
  std::vector<const Plugin*> plugins;
  add_plugins(run.model, plugins);
  if (run.sampler) add_plugins(*run.sampler, plugins);
  return plugins;
}

std::string plugin_digests(const Plan& plan, const Cell& cell) {
  std::vector<const Plugin*> plugins = plugins_of(cell.run);
  plugins.push_back(plan.data[cell.data].dataset.reader.plugin);
  JsonFields digests;
  for (const Plugin* plugin : plugins) {
    digests[fmt::format("{}/{}", kind_name(plugin->kind()), plugin->name())] =
        json_string(plugin->digest);
  }
  return json_object(digests);
}

}  // namespace antipode::host
