/* When does each run reach 99% of the best validation score of any baseline run with the same
   seed, data, model and training? NULL means never. With model settings that the baseline lacks,
   the level is the best over all of the baseline's. Seconds are as recorded, so a run that found
   its preparation in the cache does not pay for it. */
WITH trained AS MATERIALIZED (
  SELECT r.experiment, r.dataset, r.model, r.sampler, r.configuration_id, r.seed, r.data_digest,
         r.first_metric, r.params -> '$.model' AS model_settings,
         json_remove(r.params, '$.sampler', '$.model', '$.train.negatives') AS shared,
         r.sampler = e.baseline AS is_baseline
  FROM runs r JOIN experiments e ON e.name = r.experiment
  WHERE r.status = 'done'),
levels AS MATERIALIZED (
  SELECT b.experiment, b.dataset, b.model, b.seed, b.data_digest, b.shared, b.model_settings,
         0.99 * max(c.value) AS level
  FROM trained b CROSS JOIN curves c USING (configuration_id, seed)
  WHERE b.is_baseline AND c.split = 'validation' AND c.metric = b.first_metric
  GROUP BY 1, 2, 3, 4, 5, 6, 7),
aims AS MATERIALIZED (
  SELECT a.*, coalesce(max(b.level) FILTER (WHERE a.model_settings IS b.model_settings),
                       max(b.level)) AS level
  FROM trained a JOIN levels b USING (experiment, dataset, model, seed, data_digest, shared)
  GROUP BY a.configuration_id, a.seed)
SELECT a.experiment, a.dataset, a.model, a.sampler, a.configuration_id, a.seed,
       min(c.steps) FILTER (WHERE c.value >= a.level) AS steps,
       min(c.seconds) FILTER (WHERE c.value >= a.level) AS seconds
FROM aims a
CROSS JOIN curves c ON c.configuration_id = a.configuration_id AND c.seed = a.seed
WHERE c.split = 'validation' AND c.metric = a.first_metric
GROUP BY a.configuration_id, a.seed
ORDER BY a.configuration_id, a.seed;
