/* How does the validation score move along each axis? Each line sums up the configurations that
   have that value, whatever their other axes. */
WITH valued AS MATERIALIZED (
  SELECT experiment, dataset, model, sampler, metric, mean,
         replace(substr(t.fullkey, 3), '"', '') AS axis,
         iif(t.type IN ('true', 'false'), t.type, t.atom) AS value
  FROM summary, json_tree(params) t
  WHERE split = 'validation' AND metric = params ->> '$.eval.metric' AND t.atom NOT NULL),
lines AS (
  SELECT experiment, dataset, model, sampler, metric, axis, value, count(*) AS configurations,
         avg(mean) AS mean, max(mean) AS best,
         count(*) OVER (PARTITION BY experiment, dataset, model, sampler, metric, axis) AS points
  FROM valued
  GROUP BY experiment, dataset, model, sampler, metric, axis, value)
SELECT experiment, dataset, model, sampler, axis, value, metric, configurations, mean, best
FROM lines
WHERE points > 1
ORDER BY experiment, dataset, model, sampler, axis, value;
