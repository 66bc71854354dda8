/* Whom does a sampler serve: quiet or active users, head or tail items? */
SELECT experiment, variant, dataset, model, sampler, configuration_id, metric,
       avg(value) FILTER (WHERE bucket = 'low') AS low_activity,
       avg(value) FILTER (WHERE bucket = 'middle') AS middle_activity,
       avg(value) FILTER (WHERE bucket = 'high') AS high_activity,
       avg(value) FILTER (WHERE bucket = 'head') AS head_items,
       avg(value) FILTER (WHERE bucket = 'tail') AS tail_items
FROM breakdown
WHERE split = 'test'
GROUP BY configuration_id, code_digest, metric
ORDER BY configuration_id, metric;
