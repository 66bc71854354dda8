// Plugins that fail, and processes that are stopped or killed.
#include <unistd.h>

#include <csignal>
#include <random>

#include "host/store/database.hpp"
#include "host/store/run_files.hpp"
#include "tests/schedule/lab.hpp"

namespace antipode::test {

const Words run_with_checkpoints{"run", "e.toml", "--checkpoint-every", "0"};

TEST(Faults, OfTwelveCellsOnlyTheOneThatCrashedIsDoneAgain) {
  Lab lab;
  lab.experiment("seeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]",
                 wayward + "fault = 'crash'\nfaulty_seed = 5\n");
  EXPECT_EQ(lab.try_run().status, 1);
  EXPECT_EQ(lab.rows("SELECT status, count(*) FROM runs GROUP BY 1"), "done|11\nfailed|1");
  EXPECT_THAT(lab.rows("SELECT log FROM runs WHERE seed = 5"), HasSubstr("wayward_sampler.so"));
  const std::string status = lab.antipode({"status"}).out;
  EXPECT_THAT(status, HasSubstr("e: 11 done, 0 running, 1 failed, 0 missing"));
  EXPECT_THAT(status, testing::ContainsRegex("wayward seed 5 .*SIGSEGV"));

  lab.environment["WAYWARD_HEALED"] = "1";
  lab.run();
  EXPECT_EQ(lab.traced("start"), 13);
  EXPECT_EQ(lab.traced("start 5 "), 2);
  EXPECT_EQ(lab.rows("SELECT DISTINCT status, error, log FROM runs"), "done||");
}

TEST(Faults, EachKindFailsItsOwnRunWithItsReasonAndLog) {
  const Lab lab;
  lab.experiment("timeout = 3", wayward + "fault = ['hang', 'abort', 'throw', 'exit', 'none']\n");
  const Finished finished = lab.try_run({"--jobs", "2"});
  EXPECT_EQ(finished.status, 1);
  for (const auto& [fault, reason] :
       std::map<std::string, std::string>{{"hang", "timeout of 3 s"},
                                          {"abort", "SIGABRT"},
                                          {"throw", "it's broken"},
                                          {"exit", "exited with status 0"}}) {
    const std::string row = lab.rows(
        "SELECT status, error, log FROM runs WHERE params ->> '$.sampler.fault' = '" + fault + "'");
    EXPECT_THAT(row, testing::AllOf(testing::StartsWith("failed|"), HasSubstr(reason),
                                    HasSubstr("about to " + fault + "\nlast words")));
    EXPECT_THAT(finished.err, HasSubstr("about to " + fault));
  }
  EXPECT_EQ(lab.rows("SELECT DISTINCT params ->> '$.sampler.fault' FROM results"), "none");
}

TEST(Faults, ADivergingModelOrACrashingDataSetFailsOnlyItsRuns) {
  const Lab lab;
  lab.experiment("",
                 uniform + "[[model]]\nplugin = 'diverging'\n[[dataset]]\nplugin = 'crashing'\n");
  EXPECT_EQ(lab.try_run().status, 1);
  EXPECT_EQ(lab.rows("SELECT dataset, model, status, error LIKE '%diverged%', error LIKE "
                     "'%crashing%SIGSEGV%' FROM runs ORDER BY position"),
            "small|lightgcn|done||\nsmall|diverging|failed|1|0\n"
            "crashing|lightgcn|failed|0|1\ncrashing|diverging|failed|0|1");
}

TEST(Faults, AFloodOfOutputIsCutToItsStartAndEnd) {
  const Lab lab;
  lab.experiment("", wayward + "fault = 'chatter'\n");
  EXPECT_LT(lab.run().err.size(), 3000);
  const std::string log = lab.rows("SELECT log FROM runs");
  EXPECT_LT(log.size(), 100'000);
  EXPECT_THAT(log, testing::AllOf(HasSubstr("line 0 "), HasSubstr("left out"),
                                  testing::EndsWith("line 19999 \uFFFD\n")));
}

// Leaves a run of the wayward sampler with three of its six epochs done.
void stop_halfway(Lab& lab, int signal, const Words& arguments) {
  lab.environment["WAYWARD_SIGNAL"] = std::to_string(signal);
  EXPECT_EQ(Background(lab, arguments).wait(), 128 + signal) << lab.read("background.log");
  lab.environment.erase("WAYWARD_SIGNAL");
}

TEST(Resuming, ThreeEpochsASignalAndThreeMoreEqualSix) {
  for (const int signal : {SIGKILL, SIGTERM, SIGINT}) {
    Lab lab;
    lab.experiment("", wayward);
    lab.run({"--db", "straight.db"});
    stop_halfway(lab, signal, signal == SIGKILL ? run_with_checkpoints : Words{"run", "e.toml"});
    EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("0 done, 0 running"));
    EXPECT_THAT(lab.run().err, HasSubstr("resumed after 3 epochs"));
    EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
    EXPECT_TRUE(is_empty(lab.path("results.db.files/checkpoints")));
  }
}

TEST(Resuming, ACheckpointThatCannotBeTrustedStartsItsRunAgain) {
  for (const bool damaged : {true, false}) {
    Lab lab;
    lab.experiment("", wayward);
    lab.run({"--db", "straight.db"});
    stop_halfway(lab, SIGTERM, {"run", "e.toml"});
    const auto files = host::RunFiles::checkpoints(lab.path("results.db"));
    const std::string id = lab.rows("SELECT run_id FROM runs WHERE status = 'interrupted'");
    std::string content = damaged ? lab.read(files.path(id)) : files.load(id).value_or("");
    if (damaged) {
      content[content.size() / 2] ^= 1;
      lab.write(files.path(id), content);
    } else {
      content.at(content.find(lab.rows("SELECT instruction_set FROM runs"))) = '?';
      files.save(id, content);
    }
    EXPECT_THAT(lab.run().err, HasSubstr(damaged ? "starting again: its checkpoint is damaged"
                                                 : "was computed with ?"));
    EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
  }
}

TEST(Resuming, AMetricThatIsAddedMeanwhileIsScored) {
  Lab lab;
  lab.experiment("", wayward);
  stop_halfway(lab, SIGTERM, {"run", "e.toml", "--set", "eval.metrics=['ndcg@5']"});
  lab.run();
  lab.run({"--db", "straight.db"});
  const std::string results = "SELECT split, metric, value FROM results ORDER BY 1, 2";
  EXPECT_EQ(lab.rows(results), lab.rows(results, "straight.db"));
}

TEST(Resuming, ThirtyKillsOfTheWholeGroupChangeNoBit) {
  Lab lab;
  lab.experiment("seeds = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]", wayward);
  const Words longer{"--set", "train.epochs=20"};
  lab.run({longer[0], longer[1], "--db", "straight.db"});
  Words arguments = run_with_checkpoints;
  arguments.insert(arguments.end(), {longer[0], longer[1], "--jobs", "2"});
  // The 600 steps then outlast the delays, on any machine.
  lab.environment["WAYWARD_PAUSE_US"] = "20000";
  std::mt19937 random(6);
  for (int kills = 0; kills < 30; ++kills) {
    const size_t started = lab.traced("start");
    Background call(lab, arguments);
    // Two of three moments count from a worker's start, so that a slow machine gets that far too.
    ASSERT_TRUE(kills % 3 == 0 || eventually([&] { return lab.traced("start") > started; }, 1));
    usleep(random() % (kills % 3 == 0 ? 40'000 : 350'000));
    kill(-call.process(), SIGKILL);
    ASSERT_EQ(call.wait(), 128 + SIGKILL) << lab.read("background.log");
    ASSERT_EQ(lab.rows("PRAGMA integrity_check"), "ok");
  }
  EXPECT_THAT(lab.read("background.log"), HasSubstr("resumed after"));
  lab.environment.erase("WAYWARD_PAUSE_US");
  lab.run(longer);
  EXPECT_EQ(lab.findings(), lab.findings("straight.db"));
  EXPECT_TRUE(is_empty(lab.path("results.db.files/checkpoints")));
}

TEST(Workers, DieWithTheirParent) {
  Lab lab;
  lab.experiment("", wayward + "fault = 'hang'\n");
  Background call(lab, {"run", "e.toml"});
  ASSERT_TRUE(eventually([&] { return lab.rows("SELECT status FROM runs") == "running"; }));
  EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("1 running"));
  kill(call.process(), SIGKILL);
  EXPECT_EQ(call.wait(), 128 + SIGKILL);  // returns only when the hanging worker is gone too
  EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("0 running, 1 interrupted"));
}

TEST(Workers, OfTwoCallsNeverDoARunTwice) {
  Lab lab;
  lab.environment["WAYWARD_HOLD"] = lab.write("hold", "");
  lab.experiment("seeds = [1, 2, 3, 4, 5, 6, 7, 8]", wayward);
  Background first(lab, {"run", "e.toml", "--jobs", "2"});
  Background second(lab, {"run", "e.toml", "--jobs", "2"});
  ASSERT_TRUE(eventually([&] { return lab.traced("hold") == 4; }));
  remove(lab.path("hold"));
  EXPECT_EQ(first.wait(), 0);
  EXPECT_EQ(lab.rows("SELECT count(*) FROM runs WHERE status = 'done'"), "8");
  EXPECT_EQ(second.wait(), 0);
  EXPECT_EQ(lab.traced("start"), 8);
}

TEST(Workers, GoOnWhileAReaderHoldsTheDatabase) {
  Lab lab;
  lab.environment["WAYWARD_HOLD"] = lab.write("hold", "");
  lab.environment["WAYWARD_PAUSE_US"] = "10000";
  lab.experiment("seeds = [1, 2, 3, 4]", wayward);
  Background call(lab, {"run", "e.toml", "--jobs", "1"});
  ASSERT_TRUE(eventually([&] { return lab.traced("hold") == 1; }));
  {
    const SQLite::Database database = host::open_for_reading(lab.path("results.db"));
    SQLite::Statement unfinished(database, "SELECT * FROM runs");
    unfinished.executeStep();
    remove(lab.path("hold"));
    ASSERT_TRUE(eventually([&] { return lab.traced("hold") == 4; }));
  }
  EXPECT_EQ(call.wait(), 0);
  EXPECT_EQ(lab.rows("SELECT DISTINCT status FROM runs"), "done");
}

TEST(Workers, ACallTakesOverTheRunsOfOneThatDies) {
  Lab lab;
  lab.experiment("", wayward + "fault = 'hang'\n");
  Background first(lab, {"run", "e.toml"});
  ASSERT_TRUE(eventually([&] { return lab.traced("start") == 1; }));
  lab.environment["WAYWARD_HEALED"] = "1";
  Background second(lab, {"run", "e.toml", "--set", "seeds=[1,2]"});
  ASSERT_TRUE(eventually([&] { return lab.traced("start 2") == 1; }));
  kill(-first.process(), SIGKILL);
  EXPECT_EQ(second.wait(), 0);
  EXPECT_EQ(lab.rows("SELECT status FROM runs"), "done\ndone");
}

}  // namespace antipode::test
