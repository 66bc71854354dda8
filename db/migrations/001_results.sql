-- The views at the end are the interface. The tables under them may change between releases.

CREATE TABLE experiment (
  id         INTEGER PRIMARY KEY,
  name       TEXT NOT NULL UNIQUE,
  baseline   TEXT NOT NULL,
  metrics    TEXT NOT NULL,  -- a JSON array, in the file's order
  source     INTEGER REFERENCES source,  -- of the latest call
  planned_at TEXT NOT NULL
);

-- An experiment file as one call read it, from which its runs can be planned again.
CREATE TABLE source (
  id             INTEGER PRIMARY KEY,
  experiment     INTEGER NOT NULL REFERENCES experiment,
  path           TEXT NOT NULL,
  text           TEXT NOT NULL,
  overrides      TEXT NOT NULL,  -- a JSON array of the --set values
  plugin_folders TEXT NOT NULL,  -- a JSON array
  current        INTEGER NOT NULL,  -- whether the views show cells of it
  UNIQUE (experiment, overrides, path, plugin_folders, text)
);

-- A cleaned and split data set. Cold users and items have no training pair.
CREATE TABLE data (
  digest                TEXT PRIMARY KEY,
  users                 INTEGER NOT NULL,
  items                 INTEGER NOT NULL,
  train_pairs           INTEGER NOT NULL,
  validation_pairs      INTEGER NOT NULL,
  test_pairs            INTEGER NOT NULL,
  validation_cold_users INTEGER NOT NULL,
  validation_cold_pairs INTEGER NOT NULL,
  cold_users            INTEGER NOT NULL,
  cold_pairs            INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE configuration (
  id         INTEGER PRIMARY KEY,
  experiment INTEGER NOT NULL REFERENCES experiment,
  dataset    TEXT NOT NULL,
  model      TEXT NOT NULL,
  sampler    TEXT NOT NULL,
  params     TEXT NOT NULL,
  UNIQUE (experiment, dataset, model, sampler, params)
);

-- A run exists from the moment it is planned. Cells with one identity share it.
CREATE TABLE run (
  id               INTEGER PRIMARY KEY,
  identity         TEXT NOT NULL UNIQUE,
  source           INTEGER NOT NULL REFERENCES source,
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
  log              TEXT
);

-- Each run that a configuration and seed has ever linked to. At most one link is current.
CREATE TABLE cell (
  configuration INTEGER NOT NULL REFERENCES configuration,
  seed          INTEGER NOT NULL,
  run           INTEGER NOT NULL REFERENCES run,
  position      INTEGER NOT NULL,
  current       INTEGER NOT NULL,
  PRIMARY KEY (configuration, seed, run)
) WITHOUT ROWID;
CREATE UNIQUE INDEX current_cell ON cell (configuration, seed) WHERE current;
CREATE INDEX cell_by_run ON cell (run);

CREATE TABLE series (
  id     INTEGER PRIMARY KEY,
  split  TEXT NOT NULL,
  metric TEXT NOT NULL,
  UNIQUE (split, metric)
);

-- Only finished runs have rows in the next three tables.
CREATE TABLE result (
  run    INTEGER NOT NULL REFERENCES run,
  series INTEGER NOT NULL REFERENCES series,
  value  REAL,
  PRIMARY KEY (run, series)
) WITHOUT ROWID;

-- Steps and seconds are repeated for each series, so that one curve is one range of the table.
CREATE TABLE curve_point (
  run     INTEGER NOT NULL REFERENCES run,
  series  INTEGER NOT NULL REFERENCES series,
  epoch   INTEGER NOT NULL,
  steps   INTEGER NOT NULL,
  seconds REAL NOT NULL,
  value   REAL,
  PRIMARY KEY (run, series, epoch)
) WITHOUT ROWID;

CREATE TABLE group_result (
  run      INTEGER NOT NULL REFERENCES run,
  series   INTEGER NOT NULL REFERENCES series,
  grouping TEXT NOT NULL,
  bucket   TEXT NOT NULL,
  users    INTEGER NOT NULL,
  value    REAL,
  PRIMARY KEY (run, series, grouping, bucket)
) WITHOUT ROWID;

CREATE VIEW experiments AS
SELECT e.name, e.baseline, e.metrics, s.path, s.text, s.overrides, e.planned_at
FROM experiment e JOIN source s ON s.id = e.source;

-- Every cell, also those that the file no longer has or whose plugins or data have changed.
CREATE VIEW history AS
SELECT e.name AS experiment, c.dataset, c.model, c.sampler, c.params, r.identity AS run_id,
       l.seed, r.status, r.error, r.best_epoch, r.epochs, r.steps,
       r.prepare_s, r.sample_s, r.train_s, r.eval_s, r.wall_s, r.peak_rss_mb,
       l.position, c.id AS configuration_id, r.id AS run_number,
       json_extract(c.params, '$.eval.select') AS select_mode,
       json_extract(c.params, '$.eval.metric') AS first_metric,
       r.skipped_examples, d.cold_users, d.cold_pairs,
       d.validation_cold_users, d.validation_cold_pairs,
       d.users, d.items, d.train_pairs, d.validation_pairs, d.test_pairs,
       r.data_digest, r.plugins, r.version, r.host, r.cpu, r.instruction_set, r.threads,
       r.started_at, r.finished_at, r.log, l.current
FROM experiment e
JOIN configuration c ON c.experiment = e.id
JOIN cell l ON l.configuration = c.id
JOIN run r ON r.id = l.run
LEFT JOIN data d ON d.digest = r.data_digest;

CREATE VIEW runs AS SELECT * FROM history WHERE current;

-- CROSS JOIN fixes the order of the loops, so that a filter on the split or metric skips whole
-- ranges of the large tables.
CREATE VIEW results AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       s.split, s.metric, v.value, r.configuration_id, r.run_number
FROM runs r
CROSS JOIN result v ON v.run = r.run_number
CROSS JOIN series s ON s.id = v.series;

CREATE VIEW curves AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       p.epoch, p.steps, p.seconds, s.split, s.metric, p.value, r.configuration_id, r.run_number
FROM runs r
CROSS JOIN series s
CROSS JOIN curve_point p ON p.run = r.run_number AND p.series = s.id;

CREATE VIEW breakdown AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       g.grouping, g.bucket, s.split, s.metric, g.value, g.users, r.configuration_id, r.run_number
FROM runs r
CROSS JOIN group_result g ON g.run = r.run_number
CROSS JOIN series s ON s.id = g.series;

-- Deviations are taken from the mean in a second pass: a difference of sums would lose a small sd.
CREATE VIEW summary AS
SELECT e.name AS experiment, c.dataset, c.model, c.sampler, c.params, s.split, s.metric, m.n, m.mean,
       CASE WHEN m.n < 2 THEN NULL WHEN m.spread = 0 THEN 0.0 ELSE
         (SELECT sqrt(sum((v.value - m.mean) * (v.value - m.mean)) / (m.n - 1))
          FROM cell l CROSS JOIN result v ON v.run = l.run AND v.series = m.series
          WHERE l.configuration = m.configuration AND l.current)
       END AS sd,
       c.id AS configuration_id
FROM (SELECT l.configuration, v.series, count(v.value) AS n, avg(v.value) AS mean,
             max(v.value) - min(v.value) AS spread
      FROM cell l CROSS JOIN result v ON v.run = l.run
      WHERE l.current
      GROUP BY l.configuration, v.series) m
CROSS JOIN configuration c ON c.id = m.configuration
CROSS JOIN experiment e ON e.id = c.experiment
CROSS JOIN series s ON s.id = m.series;

-- The scores of every cell in `history`.
CREATE VIEW history_results AS
SELECT r.experiment, r.dataset, r.model, r.sampler, r.params, r.run_id, r.seed,
       s.split, s.metric, v.value, r.current
FROM history r
CROSS JOIN result v ON v.run = r.run_number
CROSS JOIN series s ON s.id = v.series;
