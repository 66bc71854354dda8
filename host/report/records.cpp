#include "host/report/records.hpp"

#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host/store/database.hpp"
#include "host/system/input_error.hpp"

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

}  // namespace

struct Records::Connection {
  explicit Connection(const std::filesystem::path& path) : database(open_for_reading(path)) {}

  SQLite::Database database;
  SQLite::Transaction snapshot{database};
  SQLite::Statement curve{database, R"(
    SELECT epoch, steps, seconds, value FROM curve_point
    WHERE run = ? AND series = (SELECT id FROM series WHERE split = ? AND metric = ?)
      AND value NOT NULL ORDER BY epoch)"};
  SQLite::Statement diagnostics{database, R"(
    SELECT metric, value FROM series CROSS JOIN curve_point ON series = id
    WHERE split = 'train' AND run = ? AND epoch = ? AND value NOT NULL)"};
  SQLite::Statement breakdown{database, R"(
    SELECT grouping || ' ' || bucket, value FROM series CROSS JOIN group_result ON series = id
    WHERE split = 'test' AND run = ? AND metric = ? AND value NOT NULL AND users > 0)"};
};

Records::Records(const std::filesystem::path& database, const std::optional<std::string>& name)
    : connection_(std::make_unique<Connection>(database)) {
  SQLite::Statement query(connection_->database,
                          "SELECT name FROM experiment ORDER BY planned_at, source");
  while (query.executeStep()) names_.push_back(query.getColumn(0).getString());
  if (names_.empty()) {
    throw InputError(
        fmt::format("{} holds no experiment: `antipode run FILE` adds one", database.string()));
  }
  if (name && std::ranges::find(names_, *name) == names_.end()) {
    throw InputError(fmt::format("{} holds no experiment '{}'; it holds: {}", database.string(),
                                 *name, fmt::join(names_, ", ")));
  }
  read_experiment_row(name.value_or(names_.back()));
  read_settings();
  read_scores();
}

Records::~Records() = default;

void Records::read_experiment_row(const std::string& name) {
  SQLite::Statement query(connection_->database, R"(
    SELECT baseline, metrics, path, text, min(started_at), max(finished_at)
    FROM experiments LEFT JOIN runs ON experiment = name AND status = 'done' WHERE name = ?)");
  restarted(query, name).executeStep();
  experiment_.name = name;
  experiment_.baseline = query.getColumn(0).getText();
  experiment_.metrics = nlohmann::json::parse(query.getColumn(1).getText());
  experiment_.file_name = std::filesystem::path(query.getColumn(2).getText()).filename();
  experiment_.file_text = query.getColumn(3).getText();
  experiment_.first_started = query.getColumn(4).getText();
  experiment_.last_finished = query.getColumn(5).getText();
  SQLite::Statement overrides(connection_->database, R"(
    SELECT value FROM experiment e JOIN source s ON s.experiment = e.id, json_each(overrides)
    WHERE name = ? AND current)");
  for (restarted(overrides, name); overrides.executeStep();) {
    experiment_.overrides.insert(overrides.getColumn(0).getString());
  }
}

void Records::read_settings() {
  // Seeds that ran before and after an edit of the data have different test sets, so the digest
  // parts them.
  SQLite::Statement query(connection_->database, R"(
    SELECT configuration_id, data_digest, dataset, model, sampler, params, status, error,
           run_number, seed, best_epoch, epochs, prepare_s, cold_s,
           version, cpu, instruction_set, threads, plugins,
           json_array(version, cpu, instruction_set, threads, plugins) AS origin,
           users, items, train_pairs, validation_pairs, test_pairs, cold_users, cold_pairs
    FROM runs JOIN (SELECT data_digest, plugins, max(prepare_s) AS cold_s FROM run GROUP BY 1, 2)
      USING (data_digest, plugins)
    WHERE experiment = ? ORDER BY position, configuration_id, seed)");
  const auto text = [&](const char* column) { return query.getColumn(column).getText(); };
  const auto whole = [&](const char* column) { return query.getColumn(column).getInt64(); };
  std::vector<Configuration>& settings = experiment_.settings;
  std::map<std::pair<int64_t, std::string>, size_t> places;
  for (restarted(query, experiment_.name); query.executeStep();) {
    const std::string digest = text("data_digest");
    const auto [place, is_new] =
        places.try_emplace({whole("configuration_id"), digest}, settings.size());
    if (is_new) {
      settings.push_back(
          {text("dataset"), text("model"), text("sampler"), flattened(text("params")), {}, {}, {}});
      settings.back().params["dataset.digest"] = digest;
      experiment_.data[digest] = {
          whole("users"),      whole("items"),      whole("train_pairs"), whole("validation_pairs"),
          whole("test_pairs"), whole("cold_users"), whole("cold_pairs")};
    }
    Configuration& setting = settings[place->second];
    if (const std::string status = text("status"); status != "done") {
      if (++setting.unfinished[status] == 1 && status == "failed") setting.error = text("error");
      continue;
    }
    const auto [origin, is_new_origin] = provenances_.try_emplace(text("origin"));
    if (is_new_origin) {
      origin->second = {text("version"),

                        text("cpu"), text("instruction_set"), query.getColumn("threads").getInt(),
                        flattened(text("plugins"))};
    }
    setting.runs.push_back({whole("run_number"),
                            whole("seed"),
                            whole("best_epoch"),
                            whole("epochs"),
                            query.getColumn("prepare_s").getDouble(),
                            query.getColumn("cold_s").getDouble(),
                            &origin->second,
                            {},
                            {}});
  }
  for (Configuration& setting : settings) std::ranges::sort(setting.runs, {}, &RunRecord::seed);
}

void Records::read_scores() {
  SQLite::Statement query(connection_->database, R"(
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
  SQLite::Statement& query = restarted(connection_->curve, run.number, split, metric);
  const double spared_by_cache = run.cold_prepare_seconds - run.prepare_seconds;
  Curve samples;
  while (query.executeStep()) {
    samples.push_back({query.getColumn(0).getInt64(), query.getColumn(1).getDouble(),
                       query.getColumn(2).getDouble() + spared_by_cache,
                       query.getColumn(3).getDouble()});
  }
  return samples;
}

ScoresByName Records::diagnostics(const RunRecord& run) const {
  return scores_by_name(restarted(connection_->diagnostics, run.number, run.best_epoch));
}

ScoresByName Records::breakdown(const RunRecord& run, const std::string& metric) const {
  return scores_by_name(restarted(connection_->breakdown, run.number, metric));
}

}  // namespace antipode::host::report
