/* How does the validation score move along each axis? Each line sums up a variant's configurations
   that have that value, whatever their other axes. Scores on different data are never pooled, so an
   axis of the data set or split has a line for each value, and the others one for each data. */
WITH valued AS MATERIALIZED (
  SELECT experiment, variant, dataset, model, sampler, data_digest, metric, mean,
         replace(substr(t.fullkey, 3), '"', '') AS axis,
         iif(t.type IN ('true', 'false'), t.type, t.atom) AS value
  FROM summary, json_tree(params) t
  WHERE split = 'validation' AND metric = params ->> '$.eval.metric' AND t.atom NOT NULL),
lines AS (
  SELECT experiment, variant, dataset, model, sampler, data_digest, metric, axis, value,
         count(*) AS configurations, avg(mean) AS mean, max(mean) AS best,
         min(value) OVER along != max(value) OVER along AS varies
  FROM valued
  GROUP BY experiment, variant, dataset, model, sampler, data_digest, metric, axis, value
  WINDOW along AS (PARTITION BY experiment, variant, dataset, model, sampler, metric, axis,
                                iif(axis LIKE 'dataset.%' OR axis LIKE 'split.%', '', data_digest)))
SELECT experiment, variant, dataset, model, sampler, axis, value, metric, configurations, mean, best,
       data_digest
FROM lines
WHERE varies
ORDER BY experiment, variant, dataset, model, sampler, axis, value;
