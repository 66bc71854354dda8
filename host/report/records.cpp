#include "host/report/records.hpp"

#include <algorithm>

#include "host/store/statement.hpp"

namespace antipode::host::report {
namespace {

template <class... Values>
SQLite::Statement& restarted(SQLite::Statement& query, const Values&... values) {
  query.reset();
  SQLite::bind(query, values...);
  return query;
}

ScoresByName scores_by_name(SQLite::Statement& query) {
  ScoresByName scores;
  while (query.executeStep()) scores[query.getColumn(0).getText()] = query.getColumn(1).getDouble();
  return scores;
}

std::map<std::string, PluginBuild> builds_in(const char* binaries, const char* builds) {
  std::map<std::string, PluginBuild> plugins = Json::parse(builds);
  for (const auto& [name, digest] : Json::parse(binaries).get<std::map<std::string, std::string>>())
    plugins[name].digest = digest;
  return plugins;
}

}  // namespace

Records::Records(SQLite::Database& database, const Variant& variant,
                 const std::optional<std::vector<CellKey>>& cells, const OutOfDate& out_of_date)
    : database_(database),
      curve_(database, R"(
          SELECT epoch, steps, iif(?4, cpu_seconds, seconds), value FROM curve_point
          WHERE run = ?1 AND series = (SELECT id FROM series WHERE split = ?2 AND metric = ?3)
            AND value NOT NULL ORDER BY epoch)"),
      diagnostics_(database, R"(
          SELECT metric, value FROM series CROSS JOIN curve_point ON series = id
          WHERE split = 'train' AND run = ? AND epoch = ? AND value NOT NULL)"),
      breakdown_(database, R"(
          SELECT grouping || ' ' || bucket, value FROM series CROSS JOIN group_result ON series = id
          WHERE split = 'test' AND run = ? AND metric = ? AND value NOT NULL AND users > 0)"),
      experiment_{variant, "", "", {}, {}} {
  read_cells(cells ? *cells : current_cells(database, variant), out_of_date);
  read_scores();
}

void Records::read_cells(const std::vector<CellKey>& cells, const OutOfDate& out_of_date) {
  SQLite::Statement query(database_, R"(
      SELECT dataset, model, sampler, params, l.data_digest AS splits, code_digest, inputs,
             r.data_digest, status, error, best_epoch, epochs, started_at, finished_at, train_cpu_s,
             version, cpu, instruction_set, threads, plugins, builds,
             json_array(version, cpu, instruction_set, threads, plugins, builds) AS origin,
             users, items, train_pairs, validation_pairs, test_pairs, cold_users, cold_pairs, protocol
      FROM cell l JOIN configuration c ON c.id = l.configuration JOIN run r ON r.id = l.run
      JOIN data d ON d.digest = r.data_digest
      WHERE (l.configuration, repeat, fold, seed, l.run) = (?, ?, ?, ?, ?))");
  const auto text = [&](const char* column) { return query.getColumn(column).getText(); };
  const auto whole = [&](const char* column) { return query.getColumn(column).getInt64(); };
  std::vector<Configuration>& settings = experiment_.settings;
  std::map<std::tuple<int64_t, std::string, std::string>, size_t> places;
  for (const CellKey& cell : cells) {
    const auto [repeat, fold, seed] = cell.replicate;
    restarted(query, cell.configuration, repeat, fold, sql_integer(seed), cell.run).executeStep();
    const std::string digest = text("splits");
    const auto [place, is_new] =
        places.try_emplace({cell.configuration, digest, text("code_digest")}, settings.size());
    if (is_new) {
      settings.push_back(
          {text("dataset"), text("model"), text("sampler"), flattened(text("params")), {}, {}, {}});
      settings.back().params["dataset.digest"] = digest;
      if (repeat + fold > 0 && whole("train_pairs") > 0) {
        settings.back().split_overlap =
            static_cast<double>(whole("test_pairs")) / static_cast<double>(whole("train_pairs"));
      }
      experiment_.data[digest] = {
          whole("users"),      whole("items"),      whole("train_pairs"), whole("validation_pairs"),
          whole("test_pairs"), whole("cold_users"), whole("cold_pairs"),  text("protocol")};
    }
    Configuration& setting = settings[place->second];
    if (const Status status = status_named(text("status")); status != Status::done) {
      if (++setting.unfinished[status] == 1 && status == Status::failed)
        setting.error = text("error");
      continue;
    }
    if (const auto changes = out_of_date.find({text("inputs"), text("data_digest")});
        changes != out_of_date.end()) {
      setting.out_of_date.insert(changes->second.begin(), changes->second.end());
    }
    if (!setting.is_control() && query.isColumnNull("train_cpu_s"))
      experiment_.has_cpu_seconds = false;
    setting.runs.push_back(finished_run(query, cell));
  }
  for (Configuration& setting : settings)
    std::ranges::sort(setting.runs, {}, &RunRecord::replicate);
}

RunRecord Records::finished_run(SQLite::Statement& row, const CellKey& cell) {
  const auto text = [&](const char* column) { return row.getColumn(column).getText(); };
  std::string& first = experiment_.first_started;
  if (first.empty() || first > text("started_at")) first = text("started_at");
  experiment_.last_finished = std::max<std::string>(experiment_.last_finished, text("finished_at"));
  const auto [origin, is_new] = provenances_.try_emplace(text("origin"));
  if (is_new) {
    origin->second = {text("version"), text("cpu"), text("instruction_set"),
                      row.getColumn("threads").getInt(),
                      builds_in(text("plugins"), row.getColumn("builds").getText("{}"))};
  }
  return {cell.run,
          cell.replicate,
          row.getColumn("best_epoch").getInt64(),
          row.getColumn("epochs").getInt64(),
          &origin->second,
          {},
          {}};
}

void Records::read_scores() {
  SQLite::Statement query(database_, R"(
    SELECT metric, value FROM result CROSS JOIN series ON id = series
    WHERE run = ? AND split = ? AND value NOT NULL)");
  for (Configuration& setting : experiment_.settings) {
    for (RunRecord& run : setting.runs) {
      run.validation = scores_by_name(restarted(query, run.number, "validation"));
      run.test = scores_by_name(restarted(query, run.number, "test"));
    }
  }
}

Curve Records::curve(const RunRecord& run, const std::string& split,
                     const std::string& metric) const {
  SQLite::Statement& query =
      restarted(curve_, run.number, split, metric, experiment_.has_cpu_seconds ? 1 : 0);
  Curve samples;
  while (query.executeStep()) {
    samples.push_back({query.getColumn(0).getInt64(), query.getColumn(1).getDouble(),
                       query.getColumn(2).getDouble(), query.getColumn(3).getDouble()});
  }
  return samples;
}

ScoresByName Records::diagnostics(const RunRecord& run) const {
  return scores_by_name(restarted(diagnostics_, run.number, run.best_epoch));
}

ScoresByName Records::breakdown(const RunRecord& run, const std::string& metric) const {
  return scores_by_name(restarted(breakdown_, run.number, metric));
}

}  // namespace antipode::host::report
