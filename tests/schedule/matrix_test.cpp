// What `run` records, and what the views show as the file changes.
#include <fstream>

#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

TEST(Matrix, RecordsEachCellAndDoesNotRepeatIt) {
  const Lab lab;
  lab.experiment("seeds = [1, 2]", wayward + uniform);
  const Finished first = lab.run({"--threads", "1"});
  EXPECT_THAT(first.out, HasSubstr("ndcg@5"));
  EXPECT_THAT(first.err, HasSubstr("2 test pairs (1 users)"));
  // 30 users keep 6 of their 7 training pairs: 180 examples, or three batches of at most 64.
  EXPECT_EQ(
      lab.rows("SELECT position, sampler, seed, status, epochs, steps FROM runs ORDER BY 1"),
      "0|wayward|1|done|6|18\n1|wayward|2|done|6|18\n2|uniform|1|done|6|18\n3|uniform|2|done|6|18");
  EXPECT_EQ(lab.rows("SELECT DISTINCT select_mode, first_metric, cold_users, cold_pairs, threads, "
                     "params ->> '$.model.dim', length(plugins ->> '$.\"model/lightgcn\"'), "
                     "min(length(cpu), length(instruction_set), length(version), peak_rss_mb) > 0, "
                     "wall_s >= prepare_s + sample_s + train_s + eval_s FROM runs"),
            "validation|ndcg@5|1|2|1|8|32|1|1");
  EXPECT_EQ(lab.rows("SELECT count(*) FROM results r JOIN runs USING (run_id) JOIN curves c USING "
                     "(run_id, split, metric, value) WHERE epoch = best_epoch"),
            "16");
  EXPECT_EQ(lab.rows("SELECT name, baseline FROM experiments"), "e|wayward");

  EXPECT_EQ(lab.run().out, first.out);
  EXPECT_EQ(lab.traced("start"), 2);
}

TEST(Matrix, GivesTheSameBitsForAnyJobsAndThreads) {
  const Lab lab;
  lab.experiment("seeds = [1, 2, 3]", wayward);
  lab.run();
  lab.run({"--db", "a.db", "--jobs", "1", "--threads", "3"});
  lab.run({"--db", "b.db", "--jobs", "3", "--threads", "1"});
  EXPECT_EQ(lab.findings("a.db"), lab.findings());
  EXPECT_EQ(lab.findings("b.db"), lab.findings());
}

TEST(Matrix, FillsASamplersCacheOnceForAllWorkers) {
  Lab lab;
  lab.environment["WAYWARD_PAUSE_US"] = "3000";
  lab.experiment("seeds = [1, 2, 3]", wayward);
  lab.run({"--jobs", "3"});
  EXPECT_EQ(lab.traced("fill"), 1);
}

TEST(Matrix, SummaryKeepsASmallDeviationOfLargeValues) {
  const Lab lab;
  lab.experiment("seeds = [1, 2, 3]", uniform);
  lab.run();
  const std::string summary = "SELECT DISTINCT n, mean, sd FROM summary";
  lab.change("UPDATE result SET value = 1e9 + (SELECT seed FROM cell WHERE run = result.run)");
  EXPECT_EQ(lab.rows(summary), "3|1000000002|1");
  lab.change("UPDATE result SET value = 0.1");
  EXPECT_EQ(lab.rows("SELECT DISTINCT sd FROM summary"), "0");
  lab.experiment("", uniform);
  lab.run();
  EXPECT_EQ(lab.rows(summary), "1|0.1|");
}

TEST(Matrix, ADryRunListsTheRunsAndWritesNothing) {
  const Lab lab;
  lab.experiment("seeds = [1, 2]", uniform);
  EXPECT_EQ(lab.run({"--dry-run", "--set", "model.layers=[1,2]"}).out,
            " runs  to do  configuration\n"
            "    2      2  small lightgcn uniform model.layers=1\n"
            "    2      2  small lightgcn uniform model.layers=2\n"
            "e: 4 runs, 0 done, 4 to do\n");
  EXPECT_FALSE(exists(lab.path("results.db")) || exists(lab.path("results.db.files")));
}

TEST(Matrix, AWrongLaterDataFileIsRefusedBeforeAnyTraining) {
  const Lab lab;
  lab.write("empty.csv", "");
  lab.experiment("", wayward + "[[dataset]]\nplugin = 'table'\npath = 'empty.csv'\n");
  const Finished finished = lab.try_run();
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("empty.csv"));
  EXPECT_EQ(lab.traced("start"), 0);
  EXPECT_FALSE(exists(lab.path("results.db")));
}

TEST(Matrix, LabelsShareARunAndStayText) {
  const Lab lab;
  const std::string label = "x'); DROP TABLE run; -- $(touch y)";
  lab.experiment("", wayward + wayward + "label = \"" + label + "\"\n");
  lab.run();
  EXPECT_EQ(lab.rows("SELECT sampler, status FROM runs ORDER BY position"),
            "wayward|done\n" + label + "|done");
  EXPECT_EQ(lab.traced("start"), 1);
}

TEST(Matrix, AnEditedTrainingFileGivesNewRunsAndCaches) {
  const Lab lab;
  lab.experiment("", wayward);
  lab.run();
  const std::string before = lab.findings();
  const std::string train = lab.read("train.csv");
  lab.write("train.csv", train + "u0,i40\nu0,i39\n");
  EXPECT_THAT(lab.run().err, HasSubstr("1 finished run is now in the view `history` only"));
  EXPECT_EQ(lab.traced("fill"), 2);
  EXPECT_EQ(
      lab.rows("SELECT count(DISTINCT run_id), sum(current) FROM history WHERE status = 'done'"),
      "2|1");
  EXPECT_EQ(lab.rows("SELECT DISTINCT n FROM summary"), "1");

  lab.write("train.csv", train);
  lab.run();
  EXPECT_EQ(lab.traced("start"), 2);
  EXPECT_EQ(lab.findings(), before);
}

TEST(Matrix, CellsThatTheFileLosesGoToTheHistory) {
  const Lab lab;
  lab.experiment("", wayward + uniform);
  lab.run();
  lab.experiment("", uniform);
  lab.run();
  EXPECT_EQ(lab.rows("SELECT DISTINCT sampler FROM summary"), "uniform");
  EXPECT_EQ(lab.rows("SELECT DISTINCT sampler FROM history_results WHERE NOT current"), "wayward");
}

TEST(Matrix, ALaterMetricComesFromTheKeptWeights) {
  const Lab lab;
  const Words more{"--set", "eval.metrics=['ndcg@5', 'recall@5', 'mrr@3']"};
  const std::string results =
      "SELECT split, metric, value FROM results WHERE variant = 1 UNION ALL "
      "SELECT bucket, metric, value FROM breakdown WHERE variant = 1 ORDER BY 1, 2";
  lab.experiment("", wayward);
  lab.run();
  lab.run(more);
  EXPECT_EQ(lab.traced("start"), 1);
  lab.run({more[0], more[1], "--db", "direct.db"});
  EXPECT_THAT(lab.rows(results), HasSubstr("test|mrr@3|"));
  EXPECT_EQ(lab.rows(results), lab.rows(results, "direct.db"));

  lab.run({"--db", "bare.db", "--no-weights"});
  EXPECT_FALSE(exists(lab.path("bare.db.files/weights")));
  lab.run({more[0], more[1], "--db", "bare.db"});
  EXPECT_EQ(lab.rows(results, "bare.db"), lab.rows(results));
}

TEST(Matrix, PeakMemoryIsTheRunsOwn) {
  const Lab lab;
  lab.experiment("seeds = [1, 2]", wayward + "fault = 'greed'\nfaulty_seed = 1\n");
  lab.run({"--jobs", "1"});
  EXPECT_EQ(lab.rows("SELECT peak_rss_mb > 100 FROM runs ORDER BY seed"), "1\n0");
}

}  // namespace antipode::test
