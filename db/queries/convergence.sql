/* When does each run reach 99% of the best validation score of any baseline run of its variant with
   the same seed, data, model and training? NULL steps mean never. With model settings that the
   baseline lacks, the level is the best over those most like its own. Seconds are CPU time, with
   preparation as from an empty cache; the runs of release 0.1.0 have none. */
WITH trained AS MATERIALIZED (
  SELECT r.experiment, r.variant, r.dataset, r.model, r.sampler, r.configuration_id, r.seed,
         r.replicate, r.run_number, r.data_digest,
         r.first_metric, r.params -> '$.model' AS model_settings,
         json_remove(r.params, '$.sampler', '$.model', '$.train.negatives') AS shared,
         r.sampler = e.baseline AS is_baseline
  FROM runs r JOIN variants e USING (experiment, variant)
  WHERE r.status = 'done'),
levels AS MATERIALIZED (
  SELECT b.experiment, b.variant, b.dataset, b.model, b.replicate, b.data_digest, b.shared,
         b.model_settings, 0.99 * max(c.value) AS level
  FROM trained b CROSS JOIN curves c USING (configuration_id, run_number)
  WHERE b.is_baseline AND c.split = 'validation' AND c.metric = b.first_metric
  GROUP BY 1, 2, 3, 4, 5, 6, 7, 8),
rivals AS (
  SELECT a.*, b.level,
         row_number() OVER (PARTITION BY a.configuration_id, a.replicate ORDER BY (
           SELECT count(*) FROM json_each(a.model_settings) JOIN json_each(b.model_settings)
           USING (key, value)) DESC, b.level DESC) AS place
  FROM trained a
  JOIN levels b USING (experiment, variant, dataset, model, replicate, data_digest, shared)),
aims AS MATERIALIZED (SELECT * FROM rivals WHERE place = 1)
SELECT a.experiment, a.variant, a.dataset, a.model, a.sampler, a.configuration_id, a.seed,
       a.replicate,
       min(c.steps) FILTER (WHERE c.value >= a.level) AS steps,
       min(c.cpu_seconds) FILTER (WHERE c.value >= a.level) AS seconds
FROM aims a
CROSS JOIN curves c ON c.configuration_id = a.configuration_id AND c.run_number = a.run_number
WHERE c.split = 'validation' AND c.metric = a.first_metric
GROUP BY a.configuration_id, a.replicate
ORDER BY a.configuration_id, a.seed, a.replicate;
