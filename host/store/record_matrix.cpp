#include <set>

#include "host/store/catalog.hpp"
#include "host/store/statement.hpp"
#include "host/store/stored_json.hpp"

namespace antipode::host {
namespace {

using CellKey = std::pair<int64_t, int64_t>;  // the configuration and the seed

// Writes an experiment's links anew. The old ones stay, as history.
class Relinker {
 public:
  Relinker(SQLite::Database& database, const Plan& plan) : database_(database) {
    std::vector<std::string> metrics;
    for (const Metric& metric : plan.cells.at(0).run.eval.metrics) metrics.push_back(metric.name());
    SQLite::Statement upsert(database, R"(
        INSERT INTO experiment (name, baseline, metrics, planned_at)
        VALUES (?1, ?2, ?3, strftime('%Y-%m-%dT%H:%M:%fZ'))
        ON CONFLICT (name) DO UPDATE SET baseline = ?2, metrics = ?3, planned_at = excluded.planned_at
        RETURNING id)");
    experiment_ = integer_from(upsert, plan.name, plan.baseline, json_array(metrics));

    SQLite::Statement unlink(database, R"(
        UPDATE cell SET current = 0
        WHERE current AND configuration IN (SELECT id FROM configuration WHERE experiment = ?)
        RETURNING configuration, seed, run, (SELECT status = 'done' FROM run WHERE id = run))");
    unlink.bind(1, experiment_);
    while (unlink.executeStep()) {
      const CellKey key{unlink.getColumn(0).getInt64(), unlink.getColumn(1).getInt64()};
      shown_before_.insert(key);
      if (unlink.getColumn(3).getInt() != 0) hidden_.emplace(key, unlink.getColumn(2).getInt64());
    }
    update("UPDATE source SET current = 0 WHERE experiment = ?");
  }

  // Links all the matrix's cells if it is this call's own, and otherwise those shown before.
  void link(const Matrix& matrix, bool own) {
    const int64_t source = add_source(matrix);
    for (const auto& [index, facts] : matrix.data) add_data(facts);
    bool shown = own;
    for (size_t index = 0; index < matrix.plan.cells.size(); ++index) {
      const Cell& cell = matrix.plan.cells[index];
      const CellKey key{configuration_of(matrix.plan, cell), sql_integer(cell.run.seed)};
      if (!own && !shown_before_.contains(key)) continue;
      shown = true;
      if (!linked_.insert(key).second) continue;
      const int64_t run =
          integer_from(add_run_, matrix.identities[index], source, matrix.data.at(cell.data).digest,
                       plugin_digests(matrix.plan, cell));
      execute(add_cell_, key.first, key.second, run, sql_integer(linked_.size() - 1));
      hidden_.erase({key, run});
    }
    if (shown) update("UPDATE source SET current = 1 WHERE id = ?2 AND experiment = ?1", source);
    if (own) update("UPDATE experiment SET source = ?2 WHERE id = ?1", source);
  }

  size_t hidden() const { return hidden_.size(); }

 private:
  template <class... Values>
  void update(const char* sql, const Values&... values) {
    SQLite::Statement statement(database_, sql);
    execute(statement, experiment_, values...);
  }

  int64_t add_source(const Matrix& matrix) {
    SQLite::Statement upsert(database_, R"(
        INSERT INTO source (experiment, path, text, overrides, plugin_folders, current)
        VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET current = current RETURNING id)");
    const ExperimentSource& source = matrix.plan.source;
    return integer_from(upsert, experiment_, source.path.string(), source.text,
                        json_array(source.overrides), json_array(matrix.plugin_folders));
  }

  void add_data(const DataFacts& facts) {
    execute(add_data_, facts.digest, sql_integer(facts.users), sql_integer(facts.items),
            sql_integer(facts.train_pairs), sql_integer(facts.validation_pairs),
            sql_integer(facts.test_pairs), sql_integer(facts.validation_cold_users),
            sql_integer(facts.validation_cold_pairs), sql_integer(facts.cold_users),
            sql_integer(facts.cold_pairs));
  }

  int64_t configuration_of(const Plan& plan, const Cell& cell) {
    return integer_from(add_configuration_, experiment_, plan.data[cell.data].label,
                        cell.model_label, cell.sampler_label, cell.params);
  }

  SQLite::Database& database_;
  int64_t experiment_ = 0;
  std::set<CellKey> shown_before_;
  std::set<CellKey> linked_;
  std::set<std::pair<CellKey, int64_t>> hidden_;  // links to finished runs
  SQLite::Statement add_data_{database_,
                              "INSERT OR IGNORE INTO data VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"};
  SQLite::Statement add_configuration_{database_, R"(
      INSERT INTO configuration (experiment, dataset, model, sampler, params) VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET experiment = ?1 RETURNING id)"};
  // The latest source is the one whose paths are likeliest to hold.
  SQLite::Statement add_run_{database_, R"(
      INSERT INTO run (identity, source, data_digest, plugins) VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET source = ?2 RETURNING id)"};
  SQLite::Statement add_cell_{database_, R"(
      INSERT INTO cell VALUES (?, ?, ?, ?, 1)
      ON CONFLICT (configuration, seed, run) DO UPDATE SET position = ?4, current = 1)"};
};

}  // namespace

size_t record_matrix(SQLite::Database& database, const Matrix& matrix,
                     const std::vector<Matrix>& earlier) {
  Relinker relinker(database, matrix.plan);
  // The file's own cells come first, whichever call this is.
  const auto link_earlier = [&](bool plain) {
    for (const Matrix& other : earlier) {
      if (other.plan.source.overrides.empty() == plain) relinker.link(other, false);
    }
  };
  const bool plain = matrix.plan.source.overrides.empty();
  if (plain) relinker.link(matrix, true);
  link_earlier(true);
  link_earlier(false);
  if (!plain) relinker.link(matrix, true);
  return relinker.hidden();
}

}  // namespace antipode::host
