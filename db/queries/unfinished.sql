/* Which runs have not finished, and why? */
SELECT experiment, dataset, model, sampler, configuration_id, seed, status, error
FROM runs
WHERE status <> 'done'
ORDER BY configuration_id, seed;
