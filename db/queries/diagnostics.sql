/* What are each sampler's negatives like at the chosen epoch? */
SELECT r.experiment, r.variant, r.dataset, r.model, r.sampler, r.configuration_id,
       avg(value) FILTER (WHERE metric = 'hardness') AS hardness,
       avg(value) FILTER (WHERE metric = 'false_negative_rate') AS false_negative_rate,
       avg(value) FILTER (WHERE metric = 'negative_popularity') AS negative_popularity,
       avg(value) FILTER (WHERE metric = 'negative_coverage') AS negative_coverage
FROM runs r CROSS JOIN curves c USING (configuration_id, run_number)
WHERE c.split = 'train' AND c.epoch = r.best_epoch
GROUP BY r.configuration_id, r.code_digest
ORDER BY r.configuration_id;
