/* Which setting of each sampler is the best on validation, and what does it score on test?
   Only settings with the most finished seeds compete, and only within a variant and on the same
   data. */
WITH ranked AS (
  SELECT experiment, variant, dataset, model, sampler, configuration_id, code_digest, data_digest,
         params, metric, n, mean,
         row_number() OVER (
           PARTITION BY experiment, variant, dataset, model, sampler, data_digest,
                        params -> '$.dataset', params -> '$.split',
                        json_remove(params -> '$.eval', '$.every')
           ORDER BY n DESC, mean DESC, configuration_id) AS place
  FROM summary
  WHERE split = 'validation' AND metric = params ->> '$.eval.metric')
SELECT v.experiment, v.variant, v.dataset, v.model, v.sampler, v.configuration_id, v.metric, v.n,
       v.mean AS validation, t.mean AS test, t.sd AS test_sd, v.params, v.data_digest
FROM ranked v JOIN summary t USING (configuration_id, code_digest, data_digest, metric)
WHERE v.place = 1 AND t.split = 'test'
ORDER BY v.experiment, v.variant, v.dataset, v.model, v.configuration_id;
