/* Where do the time and the memory go? The longest preparation is the one that filled the cache. */
SELECT experiment, dataset, model, sampler, configuration_id, count(*) AS n,
       max(prepare_s) AS longest_prepare_s, avg(sample_s) AS sample_s, avg(train_s) AS train_s,
       avg(eval_s) AS eval_s, 1000 * sum(sample_s + train_s) / sum(steps) AS ms_per_step,
       max(peak_rss_mb) AS peak_rss_mb
FROM runs
WHERE status = 'done'
GROUP BY configuration_id
ORDER BY configuration_id;
