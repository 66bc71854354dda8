/* Where do the time and the memory go? Seconds are the runs' own CPU time, and preparation counts
   as from an empty cache. They are NULL for the runs of release 0.1.0, which measured none. */
SELECT experiment, variant, dataset, model, sampler, configuration_id, count(*) AS n,
       max(prepare_cpu_s + cached_cpu_s) AS longest_prepare_s, avg(sample_cpu_s) AS sample_s,
       avg(train_cpu_s) AS train_s, avg(eval_cpu_s) AS eval_s,
       1000 * sum(sample_cpu_s + train_cpu_s) / sum(steps) FILTER (WHERE cpu_s NOT NULL)
         AS ms_per_step,
       max(peak_rss_mb) AS peak_rss_mb, avg(wall_s) AS wall_s
FROM runs
WHERE status = 'done'
GROUP BY configuration_id, code_digest
ORDER BY configuration_id;
