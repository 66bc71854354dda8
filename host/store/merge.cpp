#include "host/store/merge.hpp"

#include "host/store/run_files.hpp"
#include "host/store/statement.hpp"

namespace antipode::host {
namespace {

// Each new_ table gives the target's id for an id of the source, which is attached as `other`.
constexpr const char* copy_names = R"(
  INSERT OR IGNORE INTO main.experiment (name, baseline, metrics, planned_at)
  SELECT name, baseline, metrics, planned_at FROM other.experiment ORDER BY id;
  CREATE TEMP TABLE new_experiment AS
  SELECT o.id AS old, t.id AS new FROM other.experiment o JOIN main.experiment t USING (name);

  INSERT OR IGNORE INTO main.source (experiment, path, text, overrides, plugin_folders, current)
  SELECT e.new, path, text, overrides, plugin_folders, current
  FROM other.source JOIN new_experiment e ON e.old = experiment ORDER BY id;
  CREATE TEMP TABLE new_source AS
  SELECT o.id AS old, t.id AS new
  FROM other.source o JOIN new_experiment e ON e.old = o.experiment
  JOIN main.source t ON (t.experiment, t.path, t.text, t.overrides, t.plugin_folders)
                      = (e.new, o.path, o.text, o.overrides, o.plugin_folders);
  UPDATE main.experiment AS t SET source = s.new
  FROM other.experiment o JOIN new_source s ON s.old = o.source
  WHERE t.source IS NULL AND t.name = o.name;

  INSERT OR IGNORE INTO main.configuration (experiment, dataset, model, sampler, params)
  SELECT e.new, dataset, model, sampler, params
  FROM other.configuration JOIN new_experiment e ON e.old = experiment ORDER BY id;
  CREATE TEMP TABLE new_configuration AS
  SELECT o.id AS old, t.id AS new
  FROM other.configuration o JOIN new_experiment e ON e.old = o.experiment
  JOIN main.configuration t ON (t.experiment, t.dataset, t.model, t.sampler, t.params)
                             = (e.new, o.dataset, o.model, o.sampler, o.params);

  INSERT OR IGNORE INTO main.series (split, metric) SELECT split, metric FROM other.series;
  CREATE TEMP TABLE new_series (old INTEGER PRIMARY KEY, new);
  INSERT INTO new_series SELECT o.id, t.id FROM other.series o JOIN main.series t USING (split, metric);

  INSERT OR IGNORE INTO main.data SELECT * FROM other.data;)";

// A finished run beats any other, and otherwise the later attempt wins. Two finished runs pool
// their metrics only if they have the same weights, which takes the same instruction set.
constexpr const char* copy_runs = R"(
  INSERT OR IGNORE INTO main.run (identity, source, data_digest, plugins)
  SELECT identity, s.new, data_digest, plugins FROM other.run JOIN new_source s ON s.old = source
  ORDER BY id;
  CREATE TEMP TABLE new_run (old INTEGER PRIMARY KEY, new, identity, status, taken, pooled);
  INSERT INTO new_run
  SELECT o.id, t.id, identity, o.status,
         t.status != 'done' AND (o.status = 'done' OR
           t.status != 'running' AND o.finished_at > coalesce(t.finished_at, '')),
         o.status = 'done' AND (t.status != 'done' OR o.instruction_set = t.instruction_set)
  FROM other.run o JOIN main.run t USING (identity);

  UPDATE main.run AS t
  SET (status, error, best_epoch, epochs, steps, skipped_examples, prepare_s, sample_s, train_s,
       eval_s, wall_s, peak_rss_mb, version, host, cpu, instruction_set, threads, started_at,
       finished_at, log)
    = (o.status, o.error, o.best_epoch, o.epochs, o.steps, o.skipped_examples, o.prepare_s,
       o.sample_s, o.train_s, o.eval_s, o.wall_s, o.peak_rss_mb, o.version, o.host, o.cpu,
       o.instruction_set, o.threads, o.started_at, o.finished_at, o.log)
  FROM new_run r JOIN other.run o ON o.id = r.old WHERE t.id = r.new AND r.taken;

  INSERT OR IGNORE INTO main.result
  SELECT r.new, s.new, value
  FROM new_run r CROSS JOIN other.result ON run = r.old JOIN new_series s ON s.old = series
  WHERE pooled;
  INSERT OR IGNORE INTO main.group_result
  SELECT r.new, s.new, grouping, bucket, users, value
  FROM new_run r CROSS JOIN other.group_result ON run = r.old JOIN new_series s ON s.old = series
  WHERE pooled;
  INSERT INTO main.curve_point
  SELECT r.new, s.new, epoch, steps, seconds, value
  FROM new_run r CROSS JOIN other.curve_point ON run = r.old JOIN new_series s ON s.old = series
  WHERE taken;)";

// A cell that the target knows keeps its link. So that no mean mixes test sets, a new seed is
// shown only if it ran on the data of the seeds that are shown.
constexpr const char* copy_cells = R"(
  CREATE TEMP TABLE new_cell AS
  SELECT c.new AS configuration, o.seed, r.new AS run, o.position, o.current,
    CASE
      WHEN EXISTS (SELECT 1 FROM main.cell t WHERE (t.configuration, t.seed) = (c.new, o.seed))
      THEN 'kept the target''s link to another run (its plugins or data differ)'
      WHEN (SELECT data_digest FROM main.run WHERE id = r.new) !=
           (SELECT data_digest FROM main.cell t JOIN main.run ON id = t.run
            WHERE t.configuration = c.new AND t.current LIMIT 1)
      THEN 'kept out, since the target''s other seeds ran on different data'
    END AS objection
  FROM other.cell o JOIN new_configuration c ON c.old = o.configuration JOIN new_run r ON r.old = o.run
  WHERE NOT EXISTS (SELECT 1 FROM main.cell t
                    WHERE (t.configuration, t.seed, t.run) = (c.new, o.seed, r.new));
  INSERT INTO main.cell
  SELECT configuration, seed, run, position + (SELECT coalesce(max(position) + 1, 0) FROM main.cell),
         current AND objection IS NULL
  FROM new_cell;)";

constexpr const char* drop_maps = R"(
  DROP TABLE new_experiment; DROP TABLE new_source; DROP TABLE new_configuration;
  DROP TABLE new_series; DROP TABLE new_run; DROP TABLE new_cell;)";

void copy_weights(SQLite::Database& target, const std::filesystem::path& source) {
  const RunFiles from = RunFiles::weights(source);
  const RunFiles to = RunFiles::weights(target.getFilename());
  SQLite::Statement runs(target, "SELECT identity, taken FROM new_run WHERE pooled");
  while (runs.executeStep()) {
    const std::string identity = runs.getColumn(0).getString();
    if (runs.getColumn(1).getInt() == 0 && exists(to.path(identity))) continue;
    if (const auto weights = from.load(identity)) to.save(identity, *weights);
  }
}

Merged merge_attached(SQLite::Database& target, const std::filesystem::path& source) {
  // Deferred, since an immediate one would lock the source for writing too. Its first statement
  // writes.
  SQLite::Transaction transaction(target);
  for (const char* sql : {copy_names, copy_runs, copy_cells}) target.exec(sql);
  copy_weights(target, source);
  Merged merged;
  {
    SQLite::Statement taken(target, "SELECT count(*) FROM new_run WHERE taken AND status = ?");
    merged.finished = integer_from(taken, "done");
    merged.failed = integer_from(taken, "failed");
    SQLite::Statement aside(target, R"(
        SELECT format('%s: %s %s %s seed %d: %s', name, dataset, model, sampler, seed, objection)
        FROM new_cell JOIN main.configuration c ON c.id = configuration
        JOIN main.experiment e ON e.id = c.experiment
        WHERE current AND objection IS NOT NULL ORDER BY e.id, position)");
    while (aside.executeStep()) merged.set_aside.push_back(aside.getColumn(0).getString());
  }
  target.exec(drop_maps);
  transaction.commit();
  return merged;
}

}  // namespace

void check_for_merging(const std::filesystem::path& source) {
  explaining_faults(source, [&] {
    SQLite::Database database = open_for_reading(source);
    check_every_page(database);
  });
}

Merged merge_into(SQLite::Database& target, const std::filesystem::path& source) {
  // An empty file is what a process leaves that is killed as it starts.
  if (equivalent(source, target.getFilename()) || file_size(source) == 0) return {};
  SQLite::Statement attach(target, "ATTACH ? AS other");
  execute(attach, absolute(source).string());
  Merged merged = merge_attached(target, source);
  target.exec("DETACH other");
  return merged;
}

}  // namespace antipode::host
