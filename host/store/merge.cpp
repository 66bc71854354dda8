#include "host/store/merge.hpp"

#include <SQLiteCpp/Backup.h>
#include <fmt/core.h>

#include "host/artifacts/input_copies.hpp"
#include "host/artifacts/run_files.hpp"
#include "host/experiment/run_list.hpp"
#include "host/store/statement.hpp"
#include "host/store/variants.hpp"

namespace antipode::host {
namespace {

// Each new_ table gives the target's id for an id of the source, which is attached as `other`.
constexpr const char* copy_names = R"(
  INSERT INTO main.variant
  SELECT NULL, experiment,
         iif(overrides = '[]', 0,
             (SELECT coalesce(max(number), 0) FROM main.variant WHERE experiment = o.experiment)
             + sum(overrides != '[]') OVER (PARTITION BY experiment ORDER BY number)),
         overrides, baseline, metrics, path, text, all_overrides, planned_at, 0
  FROM other.variant o
  WHERE (experiment, overrides) NOT IN (SELECT experiment, overrides FROM main.variant) ORDER BY id;
  CREATE TEMP TABLE new_variant AS
  SELECT o.id AS old, t.id AS new, o.text != t.text AS of_other_file
  FROM other.variant o JOIN main.variant t USING (experiment, overrides);

  INSERT OR IGNORE INTO main.configuration
  SELECT NULL, v.new, dataset, model, sampler, params
  FROM other.configuration JOIN new_variant v ON v.old = variant ORDER BY id;
  CREATE TEMP TABLE new_configuration AS
  SELECT o.id AS old, t.id AS new, of_other_file
  FROM other.configuration o JOIN new_variant v ON v.old = o.variant
  JOIN main.configuration t ON (t.variant, t.dataset, t.model, t.sampler, t.params)
                             = (v.new, o.dataset, o.model, o.sampler, o.params);

  INSERT OR IGNORE INTO main.inputs SELECT * FROM other.inputs;
  INSERT OR IGNORE INTO main.series (split, metric) SELECT split, metric FROM other.series;
  CREATE TEMP TABLE new_series (old INTEGER PRIMARY KEY, new);
  INSERT INTO new_series SELECT o.id, t.id FROM other.series o JOIN main.series t USING (split, metric);

  INSERT OR IGNORE INTO main.data SELECT * FROM other.data;)";

// A finished run beats any other, and otherwise the later attempt wins. Two finished runs pool
// their metrics only if they have the same weights: the same instruction set, and equal scores on
// the metrics that both have.
constexpr const char* copy_runs = R"(
  INSERT OR IGNORE INTO main.run (identity, data_digest, plugins, first_binaries)
  SELECT identity, data_digest, plugins, first_binaries FROM other.run ORDER BY id;
  CREATE TEMP TABLE new_run (old INTEGER PRIMARY KEY, new, identity, status, taken, pooled);
  INSERT INTO new_run
  SELECT o.id, t.id, identity, o.status,
         t.status != 'done' AND (o.status = 'done' OR
           t.status != 'running' AND o.finished_at > coalesce(t.finished_at, '')),
         o.status = 'done' AND (t.status != 'done' OR o.instruction_set = t.instruction_set AND
           NOT EXISTS (SELECT 1 FROM other.result a JOIN new_series s ON s.old = a.series
                       JOIN main.result b ON b.run = t.id AND b.series = s.new
                       WHERE a.run = o.id AND a.value != b.value))
  FROM other.run o JOIN main.run t USING (identity);

  UPDATE main.run AS t
  SET (status, error, best_epoch, epochs, steps, skipped_examples, prepare_s, sample_s, train_s,
       eval_s, wall_s, peak_rss_mb, version, host, cpu, instruction_set, threads, started_at,
       finished_at, log, plugins, builds, prepare_cpu_s, sample_cpu_s, train_cpu_s, eval_cpu_s,
       cached_cpu_s)
    = (o.status, o.error, o.best_epoch, o.epochs, o.steps, o.skipped_examples, o.prepare_s,
       o.sample_s, o.train_s, o.eval_s, o.wall_s, o.peak_rss_mb, o.version, o.host, o.cpu,
       o.instruction_set, o.threads, o.started_at, o.finished_at, o.log, o.plugins, o.builds,
       o.prepare_cpu_s, o.sample_cpu_s, o.train_cpu_s, o.eval_cpu_s, o.cached_cpu_s)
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
  SELECT r.new, s.new, epoch, steps, seconds, value, cpu_seconds
  FROM new_run r CROSS JOIN other.curve_point ON run = r.old JOIN new_series s ON s.old = series
  WHERE taken;)";

// A cell that the target knows keeps its link. A new one is shown only if it ran on the data and
// with the code of the cells that it would share a mean with. Another file's settings for a label
// that the target shows would compete with the target's own, as a trial may not.
constexpr const char* copy_cells = R"(
  CREATE TEMP TABLE new_cell AS
  SELECT c.new AS configuration, o.repeat, o.fold, o.seed, r.new AS run, o.position, o.current,
    o.added, o.inputs, o.code_digest, o.data_digest,
    CASE
      WHEN EXISTS (SELECT 1 FROM main.cell t
                   WHERE (t.configuration, t.repeat, t.fold, t.seed) = (c.new, o.repeat, o.fold, o.seed))
      THEN 'kept the target''s link to another run (its plugins, files or data differ)'
      WHEN o.data_digest != (SELECT data_digest FROM main.cell WHERE configuration = c.new AND current)
      THEN 'kept out, since the target''s other seeds ran on different data'
      WHEN o.code_digest != (SELECT code_digest FROM main.cell WHERE configuration = c.new AND current)
      THEN 'kept out, since the target''s other seeds ran with a different plugin, script or input file'
      WHEN c.of_other_file AND c.new NOT IN (SELECT configuration FROM main.cell WHERE current)
        AND EXISTS (SELECT 1 FROM main.configuration own
                    JOIN main.configuration rival USING (variant, dataset, model, sampler)
                    JOIN main.cell t ON t.configuration = rival.id
                    WHERE own.id = c.new AND t.current AND t.data_digest = o.data_digest)
      THEN 'kept out, since the target''s file gives these labels other settings'
    END AS objection
  FROM other.cell o JOIN new_configuration c ON c.old = o.configuration JOIN new_run r ON r.old = o.run
  WHERE NOT EXISTS (SELECT 1 FROM main.cell t WHERE (t.configuration, t.repeat, t.fold, t.seed, t.run)
                                                  = (c.new, o.repeat, o.fold, o.seed, r.new));
  INSERT INTO main.cell
  SELECT configuration, repeat, fold, seed, run,
         position + (SELECT coalesce(max(position) + 1, 0) FROM main.cell),
         current AND objection IS NULL, added, inputs, code_digest, data_digest
  FROM new_cell;)";

constexpr const char* drop_maps = R"(
  DROP TABLE new_variant; DROP TABLE new_configuration; DROP TABLE new_series; DROP TABLE new_run;
  DROP TABLE new_cell;)";

void copy_files(SQLite::Database& target, const std::filesystem::path& source) {
  const RunFiles from = RunFiles::weights(source);
  const RunFiles to = RunFiles::weights(target.getFilename());
  SQLite::Statement runs(target, "SELECT identity, taken FROM new_run WHERE pooled");
  while (runs.executeStep()) {
    const std::string identity = runs.getColumn(0).getString();
    if (runs.getColumn(1).getInt() == 0 && exists(to.path(identity))) continue;
    if (const auto weights = from.load(identity)) to.save(identity, *weights);
  }
  InputCopies(target.getFilename()).add_from(InputCopies(source));
}

Merged merge_attached(SQLite::Database& target, const std::filesystem::path& source) {
  // Deferred, since an immediate one would lock the source for writing too. Its first statement
  // writes.
  SQLite::Transaction transaction(target);
  for (const char* sql : {copy_names, copy_runs, copy_cells}) target.exec(sql);
  Merged merged;
  try {
    copy_files(target, source);
  } catch (const std::system_error& error) {
    merged.files_left = error.what();
  }
  {
    SQLite::Statement taken(target, "SELECT count(*) FROM new_run WHERE taken AND status = ?");
    merged.finished = integer_from(taken, "done");
    merged.failed = integer_from(taken, "failed");
    for_each_row(target, R"(
        SELECT experiment, dataset, model, sampler, repeat, fold, seed, objection
        FROM new_cell JOIN main.configuration c ON c.id = configuration
        JOIN main.variant v ON v.id = c.variant
        WHERE current AND objection IS NOT NULL ORDER BY v.id, position)",
                 [&](SQLite::Statement& row) {
                   merged.set_aside.push_back(fmt::format(
                       "{}: {} {} {} {}: {}", text_at(row, 0), text_at(row, 1), text_at(row, 2),
                       text_at(row, 3), replicate_name(replicate_at(row, 4)), text_at(row, 7)));
                 });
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
  if (has_current_schema(source)) {
    execute(attach, absolute(source).string());
  } else {
    execute(attach, "");  // temporary
    SQLite::Database migrated = open_for_reading(source);
    SQLite::Backup(target, "other", migrated, "main").executeStep();
  }
  Merged merged = merge_attached(target, source);
  target.exec("DETACH other");
  return merged;
}

}  // namespace antipode::host
