/* Which runs have not finished, and why? */
SELECT experiment, variant, dataset, model, sampler, configuration_id, seed, replicate, status, error
FROM runs
WHERE status <> 'done'
ORDER BY configuration_id, seed;
