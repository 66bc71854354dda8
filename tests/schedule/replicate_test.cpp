// Splits, dislikes and times, from the file to the report.
#include <fmt/core.h>
#include <algorithm>
#include <sstream>
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

// Users 0 to 29 like eight items each, at times 0 to 7, and each dislikes one more.
void write_ratings(const Lab& lab, const std::string& top, const std::string& tables) {
  std::string rows = "user,item,rating,time\n";
  for (int user = 0; user < 30; ++user) {
    for (int n = 0; n < 8; ++n) rows += fmt::format("u{},i{},5,{}\n", user, (user + n * n) % 41, n);
    rows += fmt::format("u{},i{},1,0\n", user, (user + 2) % 41);
  }
  lab.write("ratings.csv", rows);
  lab.experiment(top, tables);
  const std::string given = "train = 'train.csv'\ntest = 'test.csv'";
  std::string text = lab.read("e.toml");
  lab.write("e.toml",
            text.replace(text.find(given), given.size(), "path = 'ratings.csv'\nmin_rating = 4"));
}

}  // namespace

TEST(Replicates, RepeatsAndFoldsArePooledInOneRow) {
  const Lab lab;
  write_ratings(lab, "seeds = [1, 2]", uniform + wayward + "[split]\nrepeats = 2\nfolds = 2\n");
  EXPECT_THAT(
      lab.run({"--dry-run"}).out,
      HasSubstr("    8      8  small lightgcn uniform\n    8      8  small lightgcn wayward\n"));
  const std::string table = lab.run().out;
  EXPECT_THAT(table, AllOf(HasSubstr("on several splits"), testing::ContainsRegex("\nwayward +8  "),
                           HasSubstr("paired by split")));
  EXPECT_EQ(lab.antipode({"report"}).out, table);
  EXPECT_EQ(lab.rows("SELECT DISTINCT replicate FROM runs ORDER BY 1"),
            "1.1.1\n1.1.2\n1.2.1\n1.2.2\n2.1.1\n2.1.2\n2.2.1\n2.2.2");
  EXPECT_EQ(lab.rows("SELECT count(DISTINCT data_digest), sum(test_pairs) / 8 FROM runs"), "4|240");
  EXPECT_EQ(
      lab.rows("SELECT n, count(*), count(DISTINCT data_digest) FROM summary WHERE split = 'test'"),
      "8|4|1");
  EXPECT_EQ(
      lab.antipode({"recommend", lab.rows("SELECT max(run_id) FROM runs WHERE replicate = '2.2.1'"),
                    "--user", "u1"})
          .status,
      0);
  EXPECT_EQ(lab.antipode({"status"}).out, "e: 16 done, 0 running, 0 failed, 0 missing\n");
  EXPECT_THAT(lab.run({"--set", "split.repeats=3"}).err, HasSubstr("16 done, 8 to do"));
}

TEST(Replicates, TheTestIsOverSplitsAndCorrectedForTheirOverlap) {
  const Lab lab;
  write_ratings(lab, "seeds = [1, 2]", uniform + wayward + "[split]\nrepeats = 3\n");
  lab.run();
  // With two degrees of freedom, p = 1 - |t| / sqrt(2 + t * t).
  const std::string p = lab.rows(R"(
      WITH splits AS (
        SELECT 2 * avg(iif(r.sampler = 'uniform', -value, value)) AS d, 1.0 * test_pairs / train_pairs AS overlap
        FROM runs r JOIN results USING (run_id) WHERE split = 'test' AND metric = 'ndcg@5' GROUP BY repeat)
      SELECT 1 - abs(t) / sqrt(2 + t * t)
      FROM (SELECT avg(d) / sqrt((1.0 / 3 + overlap) * (sum(d * d) - 3 * avg(d) * avg(d)) / 2) AS t FROM splits))");
  EXPECT_THAT(lab.antipode({"report", "--format", "csv"}).out, HasSubstr("," + p.substr(0, 9)));
}

TEST(Replicates, AreRefusedWhereTheTestSetWouldBeTheSame) {
  const Lab lab;
  lab.experiment("", uniform + "[split]\nrepeats = 3\n");
  EXPECT_THAT(lab.try_run().err, HasSubstr("pool"));
  EXPECT_THAT(lab.run({"--set", "split.pool=true"}).out, HasSubstr("given files pooled"));
  EXPECT_THAT(lab.try_run({"--set", "split={repeats=1000,folds=1000}"}).err,
              HasSubstr("the limit is 100000"));
}

TEST(Protocol, TitlesSayWhatWasSplitAgain) {
  const Lab lab;
  lab.experiment("", uniform + "[split]\nseed = [1, 2]\n");
  EXPECT_THAT(lab.run().out,
              HasSubstr("split.seed=2 (validation split again, on the one given test set)"));
  EXPECT_THAT(lab.run({"--set", "split.pool=true"}).out, Not(HasSubstr("again")));
}

TEST(Protocol, TheReportSaysWhenOneIsLeftOutAtRandom) {
  const Lab lab;
  lab.experiment("", uniform + "[split]\nmethod = 'leave_one_out'\npool = true\n");
  EXPECT_THAT(lab.run().out, testing::ContainsRegex("Split: [^\n]*test: [^;]*random"));
}

TEST(Dislikes, TheSamplerDrawsItsShareOfThem) {
  const Lab lab;
  write_ratings(
      lab, "",
      "[[sampler]]\nplugin = 'dislikes'\nshare = 0.3\n[split]\ntest = 0.01\nvalidation = 0.01\n");
  const std::string counts =
      lab.antipode({"sample", "e.toml", "--user", "u3", "--draws", "100000"}).out;
  const size_t line = counts.find("dislikes,i5,");
  ASSERT_NE(line, std::string::npos) << counts;
  // The user has 33 candidates, so 0.3 + 0.7 / 33 of the draws are expected, give or take 150.
  EXPECT_NEAR(std::stod(counts.substr(line + 12)), 32'121, 700);
}

TEST(Dislikes, AChangeToThemRepeatsOnlyTheRunsThatUseThem) {
  const Lab lab;
  write_ratings(lab, "", uniform + "[[sampler]]\nplugin = 'dns'\nproposal = 'dislikes'\n");
  EXPECT_THAT(lab.run().out, testing::ContainsRegex("\nuniform [^\n]*\ndns "));
  lab.write("ratings.csv", lab.read("ratings.csv") + "u0,i3,2,0\n");
  EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("1 done, 1 out of date"));
  EXPECT_THAT(lab.run().err, HasSubstr("1 done, 1 to do"));
  EXPECT_THAT(lab.try_run({"--set", "dataset.min_rating=1"}).err,
              HasSubstr("the training data has none"));
}

TEST(Times, ReachASamplerThatAsksAndAreThoseOfItsTrainingPairs) {
  Lab lab;
  lab.environment["ANTIPODE_PLUGINS"] = test_plugin_folder("timed");
  write_ratings(lab, "", "[[sampler]]\nplugin = 'timed'\n[split]\nmethod = 'leave_one_out'\n");
  // u0 has item n * n at time n, and its two latest are held out. It has not asked for dislikes.
  EXPECT_THAT(lab.run().err,
              AllOf(HasSubstr("times 0 1 2 3 4 5\n"), HasSubstr("it has no dislikes")));
}

TEST(FinishedRun, RecommendsForAllUsersAsForEach) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  const std::string id = lab.rows("SELECT run_id FROM runs");
  const std::string all =
      lab.antipode({"recommend", id, "--all", "--top", "2", "--format", "csv"}).out;
  EXPECT_THAT(all, testing::StartsWith("user,rank,item,score\nu0,1,"));
  EXPECT_EQ(std::ranges::count(all, '\n'), 61);
  for (const std::string user : {"u0", "u7", "u29"}) {
    std::istringstream lines(
        lab.antipode({"recommend", id, "--user", user, "--top", "2", "--format", "csv"}).out);
    lines.ignore(100, '\n');
    for (std::string line; std::getline(lines, line);)
      EXPECT_THAT(all, HasSubstr(fmt::format("\n{},{}\n", user, line)));
  }
  EXPECT_EQ(lab.antipode({"recommend", id}).status, 2);
}

}  // namespace antipode::test
