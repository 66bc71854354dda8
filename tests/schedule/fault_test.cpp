// Plugins that fail, and calls that meet or die.
#include <csignal>

#include "host/store/database.hpp"
#include "tests/fixtures/lab.hpp"

namespace antipode::test {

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
