/* What does each configuration score on test? */
SELECT experiment, variant, dataset, model, sampler, configuration_id, metric, n, mean, sd
FROM summary
WHERE split = 'test'
ORDER BY experiment, variant, dataset, model, metric, configuration_id;
