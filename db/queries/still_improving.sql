/* Which runs met the limit of epochs with their best score in the last tenth? Without a
   validation split, the test curve tells. */
WITH limited AS MATERIALIZED (
  SELECT experiment, variant, dataset, model, sampler, configuration_id, seed, replicate, epochs,
         (SELECT epoch FROM curves c
          WHERE c.configuration_id = r.configuration_id AND c.run_number = r.run_number
            AND c.split = iif(r.validation_pairs > 0, 'validation', 'test')
            AND c.metric = r.first_metric
          ORDER BY value DESC, epoch LIMIT 1) AS peak_epoch
  FROM runs r
  WHERE status = 'done' AND epochs >= params ->> '$.train.epochs')
SELECT * FROM limited
WHERE 10 * peak_epoch > 9 * epochs
ORDER BY configuration_id, seed;
