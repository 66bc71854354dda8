/* By how much, and on how many seeds, does each configuration beat the baseline on test?
   A pair shares its variant, its seed, its data and all settings but the sampler's. A sampler with
   model settings that the baseline lacks is set against each of the baseline's. */
WITH scored AS MATERIALIZED (
  SELECT r.experiment, r.variant, r.dataset, r.model, r.sampler, r.configuration_id, r.replicate,
         r.data_digest, r.code_digest,
         json_remove(r.params, '$.sampler', '$.model', '$.train.negatives') AS shared,
         r.params -> '$.model' AS model_settings,
         r.sampler = e.baseline AS is_baseline, v.metric, v.value
  FROM runs r
  JOIN variants e USING (experiment, variant)
  JOIN results v USING (configuration_id, run_number)
  WHERE v.split = 'test' AND v.metric = r.first_metric)
SELECT a.experiment, a.variant, a.dataset, a.model, a.sampler, a.configuration_id,
       b.configuration_id AS baseline_id, a.metric, count(*) AS pairs,
       sum(a.value > b.value) AS wins, 100 * (avg(a.value) / avg(b.value) - 1) AS gain_percent
FROM scored a
JOIN scored b USING (experiment, variant, dataset, model, replicate, data_digest, shared)
WHERE b.is_baseline AND NOT a.is_baseline
  AND (a.model_settings IS b.model_settings
       OR (a.experiment, a.variant, a.dataset, a.model, a.model_settings) NOT IN (
         SELECT experiment, variant, dataset, model, model_settings FROM scored WHERE is_baseline))
GROUP BY a.configuration_id, a.code_digest, b.configuration_id, b.code_digest
ORDER BY a.experiment, a.variant, a.dataset, a.model, gain_percent DESC;
