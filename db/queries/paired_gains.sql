/* By how much, and on how many seeds, does each configuration beat the baseline on test?
   A pair shares its variant, its seed, its data and all settings but the sampler's. A sampler with
   model settings that the baseline lacks is set against those that are most like its own. */
WITH scored AS MATERIALIZED (
  SELECT r.experiment, r.variant, r.dataset, r.model, r.sampler, r.configuration_id, r.replicate,
         r.data_digest, r.code_digest,
         json_remove(r.params, '$.sampler', '$.model', '$.train.negatives') AS shared,
         r.params -> '$.model' AS model_settings,
         r.sampler = e.baseline AS is_baseline, v.metric, v.value
  FROM runs r
  JOIN variants e USING (experiment, variant)
  JOIN results v USING (configuration_id, run_number)
  WHERE v.split = 'test' AND v.metric = r.first_metric),
paired AS (
  SELECT a.experiment, a.variant, a.dataset, a.model, a.sampler, a.configuration_id,
         b.configuration_id AS baseline_id, a.metric, count(*) AS pairs,
         sum(a.value > b.value) AS wins, 100 * (avg(a.value) / avg(b.value) - 1) AS gain_percent,
         rank() OVER (PARTITION BY a.configuration_id, a.code_digest ORDER BY (
           SELECT count(*) FROM json_each(a.model_settings) JOIN json_each(b.model_settings)
           USING (key, value)) DESC) AS nearness
  FROM scored a
  JOIN scored b USING (experiment, variant, dataset, model, replicate, data_digest, shared)
  WHERE b.is_baseline AND NOT a.is_baseline
  GROUP BY a.configuration_id, a.code_digest, b.configuration_id, b.code_digest)
SELECT experiment, variant, dataset, model, sampler, configuration_id, baseline_id, metric, pairs,
       wins, gain_percent
FROM paired WHERE nearness = 1
ORDER BY experiment, variant, dataset, model, gain_percent DESC;
