-- Variants, stored specifications, replicates and CPU seconds.
-- The views at the end are the interface. The tables under them may change between releases.

DROP VIEW history_results;
DROP VIEW summary;
DROP VIEW breakdown;
DROP VIEW curves;
DROP VIEW results;
DROP VIEW runs;
DROP VIEW history;
DROP VIEW experiments;

CREATE TEMP TABLE old_source AS
SELECT s.*, e.name, e.baseline, e.metrics, e.planned_at, e.source = s.id AS latest,
       (SELECT json_group_array(value) FROM json_each(s.overrides)
        WHERE replace(value, ' ', '') NOT LIKE 'seeds=%') AS variant_overrides
FROM source s JOIN experiment e ON e.id = s.experiment;
CREATE TEMP TABLE old_configuration AS SELECT * FROM configuration;
CREATE TEMP TABLE old_run AS SELECT * FROM run;
CREATE TEMP TABLE old_cell AS SELECT * FROM cell;
CREATE UNIQUE INDEX temp.old_run_by_id ON old_run (id);
CREATE INDEX temp.old_cell_by_run ON old_cell (run);
CREATE INDEX temp.old_cell_by_configuration ON old_cell (configuration);
DROP TABLE cell;
DROP TABLE run;
DROP TABLE configuration;
DROP TABLE source;
DROP TABLE experiment;

-- An experiment with one list of --set values. The columns from `baseline` on are of its latest call.
CREATE TABLE variant (
  id            INTEGER PRIMARY KEY,
  experiment    TEXT NOT NULL,
  number        INTEGER NOT NULL,  -- 0 for the plain file
  overrides     TEXT NOT NULL,     -- a JSON array, without those of `seeds`
  baseline      TEXT NOT NULL,
  metrics       TEXT NOT NULL,     -- a JSON array, in the file's order
  path          TEXT NOT NULL,
  text          TEXT NOT NULL,
  all_overrides TEXT NOT NULL,
  planned_at    TEXT NOT NULL,
  call          INTEGER NOT NULL,  -- counts up, whatever the clocks say; 0 if it came by a merge
  UNIQUE (experiment, overrides),
  UNIQUE (experiment, number)
);

CREATE TABLE configuration (
  id      INTEGER PRIMARY KEY,
  variant INTEGER NOT NULL REFERENCES variant,
  dataset TEXT NOT NULL,
  model   TEXT NOT NULL,
  sampler TEXT NOT NULL,
  params  TEXT NOT NULL,
  UNIQUE (variant, dataset, model, sampler, params)
);

-- The plugins and the files that settings named when they were planned. With a configuration's
-- `params` and a cell's replicate, they are a run's whole specification.
CREATE TABLE inputs (
  key     TEXT PRIMARY KEY,
  content TEXT NOT NULL  -- JSON: see Inputs in host/experiment/specification.hpp
);

-- A run exists from the moment it is planned. Cells with one identity share it.
CREATE TABLE run (
  id               INTEGER PRIMARY KEY,
  identity         TEXT NOT NULL UNIQUE,
  data_digest      TEXT NOT NULL REFERENCES data,
  plugins          TEXT NOT NULL,  -- a JSON object: the hash of each plugin's binary, by name
  status           TEXT NOT NULL DEFAULT 'missing',  -- or running, interrupted, done, failed
  error            TEXT,
  best_epoch       INTEGER,
  epochs           INTEGER,
  steps            INTEGER,
  skipped_examples INTEGER,
  prepare_s        REAL,
  sample_s         REAL,
  train_s          REAL,
  eval_s           REAL,
  wall_s           REAL,
  peak_rss_mb      REAL,
  version          TEXT,
  host             TEXT,
  cpu              TEXT,
  instruction_set  TEXT,
  threads          INTEGER,
  started_at       TEXT,
  finished_at      TEXT,
  log              TEXT,
  builds           TEXT,  -- a JSON object: each plugin's numerics and commit, by name
  prepare_cpu_s    REAL,
  sample_cpu_s     REAL,
  train_cpu_s      REAL,
  eval_cpu_s       REAL,
  cached_cpu_s     REAL,
  -- For a run that schema 1 showed: the binaries that its identity was made from.
  first_binaries   TEXT
);

-- Each run that a configuration and replicate has ever linked to. At most one link is current.
CREATE TABLE cell (
  configuration INTEGER NOT NULL REFERENCES configuration,
  repeat        INTEGER NOT NULL,
  fold          INTEGER NOT NULL,
  seed          INTEGER NOT NULL,
  run           INTEGER NOT NULL REFERENCES run,
  position      INTEGER NOT NULL,
  current       INTEGER NOT NULL,
  added         INTEGER NOT NULL,  -- whether its seed came from --set, and not from the file
  inputs        TEXT NOT NULL REFERENCES inputs,
  -- Cells share a mean only if they agree on these two.
  code_digest   TEXT NOT NULL,
  data_digest   TEXT NOT NULL,     -- of all the configuration's splits
  PRIMARY KEY (configuration, repeat, fold, seed, run)
) WITHOUT ROWID;
CREATE UNIQUE INDEX current_cell ON cell (configuration, repeat, fold, seed) WHERE current;
CREATE INDEX cell_by_run ON cell (run);

ALTER TABLE curve_point ADD COLUMN cpu_seconds REAL;
ALTER TABLE data ADD COLUMN protocol TEXT;

INSERT INTO variant
SELECT NULL, name,
       iif(variant_overrides = '[]', 0,
           sum(variant_overrides != '[]') OVER (PARTITION BY name ORDER BY first)),
       variant_overrides, baseline, metrics, path, text, overrides, planned_at, latest
FROM (SELECT *, min(id) OVER calls AS first,
             row_number() OVER (calls ORDER BY latest DESC, id DESC) AS place
      FROM old_source WHERE current OR latest
      WINDOW calls AS (PARTITION BY name, variant_overrides))
WHERE place = 1
ORDER BY experiment, first;

-- Schema 1 knew only the last call that linked a run. A configuration goes to that call's variant if
-- one of its cells was the run's last link, and otherwise to the experiment's first variant.
INSERT INTO configuration
SELECT c.id,
       coalesce(
         (SELECT v.id FROM old_cell l
          JOIN old_run r ON r.id = l.run
          JOIN old_source s ON s.id = r.source AND s.experiment = c.experiment
          JOIN variant v ON v.experiment = s.name AND v.overrides = s.variant_overrides
          WHERE l.configuration = c.id
            AND l.current >= (SELECT max(current) FROM old_cell WHERE configuration = c.id)
            AND NOT EXISTS (SELECT 1 FROM old_cell
                            WHERE run = l.run AND current AND position > l.position)
          ORDER BY v.number LIMIT 1),
         (SELECT v.id FROM old_source s JOIN variant v ON v.experiment = s.name
          WHERE s.experiment = c.experiment ORDER BY v.number LIMIT 1)),
       dataset, model, sampler, params
FROM old_configuration c;

INSERT INTO run
SELECT id, identity, data_digest, plugins, status, error, best_epoch, epochs, steps,
       skipped_examples, prepare_s, sample_s, train_s, eval_s, wall_s, peak_rss_mb, version, host,
       cpu, instruction_set, threads, started_at, finished_at, log,
       NULL, NULL, NULL, NULL, NULL, NULL,
       iif(EXISTS (SELECT 1 FROM old_cell WHERE run = r.id AND current), plugins, NULL)
FROM old_run r;

-- Schema 1 kept no hash of a script, so two databases' scripts count as different until a call of
-- `run` shows that they are the same.
CREATE TEMP TABLE old_inputs AS
SELECT source, plugins, '0.1.0 ' || path || ' ' || plugin_folders || ' ' || plugins AS key,
       json_object(
         'results_version', 1, 'from_first_release', json('true'), 'experiment_file', path,
         'plugin_folders', json(plugin_folders),
         'plugins', (SELECT json_group_object(
                       key, json_object('digest', value, 'numerics', 'antipode-0.1.0'))
                     FROM json_each(plugins))) AS content,
       '0.1.0 ' || coalesce((SELECT group_concat(substr(value, 1, 8), ' ') FROM json_each(plugins)
                             WHERE key NOT LIKE 'dataset/%'), '') AS code_digest,
       overrides != variant_overrides AS added
FROM (SELECT DISTINCT source, plugins FROM old_run) JOIN old_source s ON s.id = source;
INSERT OR IGNORE INTO inputs SELECT key, content FROM old_inputs;

INSERT INTO cell
SELECT l.configuration, 0, 0, l.seed, l.run, l.position, l.current, i.added, i.key,
       i.code_digest || iif(r.plugins LIKE '%"sampler/python"%', ' ' || v.planned_at, ''),
       r.data_digest
FROM old_cell l
JOIN old_run r ON r.id = l.run
JOIN old_inputs i ON i.source = r.source AND i.plugins = r.plugins
JOIN configuration c ON c.id = l.configuration
JOIN variant v ON v.id = c.variant;

DROP TABLE old_inputs;
DROP TABLE old_cell;
DROP TABLE old_run;
DROP TABLE old_configuration;
DROP TABLE old_source;

CREATE VIEW variants AS
SELECT experiment, number AS variant, overrides, baseline, metrics, path, text, planned_at
FROM variant;

CREATE VIEW experiments AS
SELECT experiment AS name, baseline, metrics, path, text, all_overrides AS overrides, planned_at,
       number AS variant
FROM variant v
WHERE id = (SELECT id FROM variant WHERE experiment = v.experiment
            ORDER BY call DESC, planned_at DESC LIMIT 1);

-- Every cell, also those that the file no longer has or whose plugins or data have changed.
CREATE VIEW history AS
SELECT v.experiment, c.dataset, c.model, c.sampler, c.params, r.identity AS run_id,
       l.seed, r.status, r.error, r.best_epoch, r.epochs, r.steps,
       r.prepare_s, r.sample_s, r.train_s, r.eval_s, r.wall_s, r.peak_rss_mb,
       l.position, c.id AS configuration_id, r.id AS run_number,
       json_extract(c.params, '$.eval.select') AS select_mode,
       json_extract(c.params, '$.eval.metric') AS first_metric,
       r.skipped_examples, d.cold_users, d.cold_pairs,
       d.validation_cold_users, d.validation_cold_pairs,
       d.users, d.items, d.train_pairs, d.validation_pairs, d.test_pairs,
       r.data_digest, r.plugins, r.version, r.host, r.cpu, r.instruction_set, r.threads,
       r.started_at, r.finished_at, r.log, l.current,
       v.number AS variant, json_extract(c.params, '$.model.loss') AS loss,
       l.repeat || '.' || l.fold || '.' || l.seed AS replicate, l.repeat, l.fold, l.code_digest,
       r.prepare_cpu_s + r.sample_cpu_s + r.train_cpu_s + r.eval_cpu_s AS cpu_s,
       r.prepare_cpu_s, r.sample_cpu_s, r.train_cpu_s, r.eval_cpu_s, r.cached_cpu_s, r.builds,
       (SELECT json_extract(content, '$.files') FROM inputs WHERE key = l.inputs) AS files,
       d.protocol
FROM variant v
JOIN configuration c ON c.variant = v.id
JOIN cell l ON l.configuration = c.id
JOIN run r ON r.id = l.run
LEFT JOIN data d ON d.digest = r.data_digest;

CREATE VIEW runs AS SELECT * FROM history WHERE current;

-- CROSS JOIN fixes the order of the loops, so that a filter on the split or metric skips whole
-- ranges of the large tables.
CREATE VIEW results AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       s.split, s.metric, v.value, r.configuration_id, r.run_number,
       r.variant, r.loss, r.replicate, r.data_digest, r.code_digest
FROM runs r
CROSS JOIN result v ON v.run = r.run_number
CROSS JOIN series s ON s.id = v.series;

CREATE VIEW curves AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       p.epoch, p.steps, p.seconds, s.split, s.metric, p.value, r.configuration_id, r.run_number,
       r.variant, r.loss, r.replicate, r.data_digest, r.code_digest, p.cpu_seconds
FROM runs r
CROSS JOIN series s
CROSS JOIN curve_point p ON p.run = r.run_number AND p.series = s.id;

CREATE VIEW breakdown AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       g.grouping, g.bucket, s.split, s.metric, g.value, g.users, r.configuration_id, r.run_number,
       r.variant, r.loss, r.replicate, r.data_digest, r.code_digest
FROM runs r
CROSS JOIN group_result g ON g.run = r.run_number
CROSS JOIN series s ON s.id = g.series;

-- Deviations are taken from the mean in a second pass: a difference of sums would lose a small sd.
CREATE VIEW summary AS
SELECT e.experiment, c.dataset, c.model, c.sampler, c.params, s.split, s.metric, m.n, m.mean,
       CASE WHEN m.n < 2 THEN NULL WHEN m.spread = 0 THEN 0.0 ELSE
         (SELECT sqrt(sum((v.value - m.mean) * (v.value - m.mean)) / (m.n - 1))
          FROM cell l CROSS JOIN result v ON v.run = l.run AND v.series = m.series
          WHERE l.configuration = m.configuration AND l.current
            AND l.code_digest = m.code_digest AND l.data_digest = m.data_digest)
       END AS sd,
       c.id AS configuration_id,
       e.number AS variant, json_extract(c.params, '$.model.loss') AS loss, m.data_digest,
       m.code_digest
FROM (SELECT l.configuration, v.series, l.code_digest, l.data_digest, count(v.value) AS n,
             avg(v.value) AS mean, max(v.value) - min(v.value) AS spread
      FROM cell l CROSS JOIN result v ON v.run = l.run
      WHERE l.current
      GROUP BY l.configuration, v.series, l.code_digest, l.data_digest) m
CROSS JOIN configuration c ON c.id = m.configuration
CROSS JOIN variant e ON e.id = c.variant
CROSS JOIN series s ON s.id = m.series;

-- The scores of every cell in `history`.
CREATE VIEW history_results AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       s.split, s.metric, v.value, r.current,
       r.variant, r.loss, r.replicate, r.data_digest, r.code_digest
FROM history r
CROSS JOIN result v ON v.run = r.run_number
CROSS JOIN series s ON s.id = v.series;
