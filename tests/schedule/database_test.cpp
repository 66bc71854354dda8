// Databases that cannot be used, queries, and merging.
#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

void expect_refused_untouched(const Lab& lab, const std::string& reason) {
  const std::string before = lab.read("results.db");
  for (const Words& command : std::vector<Words>{{"run", "e.toml"},
                                                 {"status"},
                                                 {"sql", "SELECT * FROM curves"},
                                                 {"merge", "results.db", "--db", "merged.db"}}) {
    const Finished finished = lab.antipode(command);
    EXPECT_EQ(finished.status, 2) << command[0];
    EXPECT_THAT(finished.err, testing::AllOf(HasSubstr("results.db"), HasSubstr(reason)));
  }
  EXPECT_TRUE(lab.read("results.db") == before);
  EXPECT_FALSE(exists(lab.path("merged.db")));
}

TEST(Database, OneThatIsForeignNewerOrCorruptIsRefusedAndLeftAsItWas) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  const std::string sound = lab.read("results.db");
  lab.change("PRAGMA user_version = 99");
  expect_refused_untouched(lab, "newer Antipode");

  lab.write("results.db", sound.substr(0, sound.size() / 2));
  expect_refused_untouched(lab, "corrupt");

  lab.write("results.db", "user,item\n" + std::string(200, 'x'));
  expect_refused_untouched(lab, "not a database");

  remove(lab.path("results.db"));
  lab.change("CREATE TABLE recipes (name)");
  expect_refused_untouched(lab, "another program's database");
}

TEST(Database, DamageDeepInTheFileStopsARunBeforeItWrites) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  const size_t page =
      std::stoul(lab.rows("SELECT rootpage FROM sqlite_master WHERE name = 'curve_point'"));
  std::string bytes = lab.read("results.db");
  lab.write("results.db", bytes.replace((page - 1) * 4096, 4096, 4096, 'x'));
  const Finished finished = lab.try_run({"--set", "seeds=[2]"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("corrupt"));
  EXPECT_TRUE(lab.read("results.db") == bytes);
}

TEST(Database, AFullDiskLosesNothingThatWasRecorded) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  const std::string before = lab.findings();
  std::string seeds = "seeds=[1";
  for (int seed = 2; seed <= 60; ++seed) seeds += "," + std::to_string(seed);
  const Finished finished =
      lab.execute({"prlimit", "--fsize=" + std::to_string(file_size(lab.path("results.db"))),
                   antipode_executable(), "run", "e.toml", "--set", seeds + "]"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("the disk may be full"));
  EXPECT_EQ(lab.rows("PRAGMA integrity_check"), "ok");
  EXPECT_EQ(lab.findings(), before);
}

TEST(Sql, PrintsEachFormat) {
  const Lab lab;
  lab.write("results.db", "");
  const std::string query =
      "SELECT 1 AS n, 0.1 + 0.2 AS x, 'a,\"b\"' AS t UNION ALL SELECT -20, NULL, '=1+1';";
  EXPECT_EQ(lab.antipode({"sql", query}).out,
            "  n    x  t\n---  ---  -----\n  1  0.3  a,\"b\"\n-20       =1+1\n");
  EXPECT_EQ(lab.antipode({"sql", query, "--format", "csv"}).out,
            "n,x,t\n1,0.30000000000000004,\"a,\"\"b\"\"\"\n-20,,'=1+1\n");
  EXPECT_EQ(
      nlohmann::json::parse(lab.antipode({"sql", query, "--format", "json"}).out),
      R"([{"n": 1, "x": 0.30000000000000004, "t": "a,\"b\""}, {"n": -20, "x": null, "t": "=1+1"}])"_json);
  EXPECT_EQ(lab.antipode({"sql", "SELECT * FROM summary", "--format", "json"}).out, "[]\n");
  EXPECT_EQ(lab.antipode({"sql", "-- a file's first line\nSELECT 1 AS n", "--format", "csv"}).out,
            "n\n1\n");
}

TEST(Sql, OnlyReads) {
  const Lab lab;
  EXPECT_THAT(lab.antipode({"sql", "SELECT 1"}).err, HasSubstr("there is no database"));
  lab.experiment("", uniform);
  lab.run();
  const std::string before = lab.read("results.db");
  for (const char* query :
       {"DELETE FROM result", "DELETE FROM result RETURNING value", "SELECT 1; DROP VIEW runs",
        "ATTACH 'new.db' AS new", "VACUUM INTO 'new.db'", "PRAGMA user_version = 7",
        "PRAGMA journal_mode = WAL", "", "SELEKT 1"}) {
    EXPECT_EQ(lab.antipode({"sql", query}).status, 2) << query;
  }
  EXPECT_TRUE(lab.read("results.db") == before);
  EXPECT_FALSE(exists(lab.path("new.db")));
  EXPECT_THAT(lab.antipode({"sql", "SELECT * FROM sumary"}).err, HasSubstr("summary"));
  EXPECT_THAT(lab.antipode({"status", "f"}).err, HasSubstr("the database has: e"));
}

TEST(Merge, JoinsTwoPeoplesRunsAndCanBeRepeated) {
  Lab lab;
  const std::string faulty = wayward + "fault = 'throw'\nfaulty_seed = 2\n";
  lab.experiment("seeds = [1, 2]", faulty + uniform);
  EXPECT_EQ(lab.try_run({"--db", "a.db"}).status, 1);
  lab.environment["WAYWARD_HEALED"] = "1";
  lab.experiment("seeds = [3, 2]", uniform + faulty);
  lab.run({"--db", "it's b.db"});
  lab.experiment("seeds = [1, 2, 3]", faulty + uniform);
  lab.run({"--db", "whole.db"});

  EXPECT_EQ(
      lab.antipode({"merge", "a.db", "it's b.db"}).out,
      "a.db: added 3 finished and 1 failed runs\nit's b.db: added 3 finished and 0 failed runs\n");
  EXPECT_EQ(lab.findings(), lab.findings("whole.db"));
  EXPECT_EQ(lab.antipode({"merge", "it's b.db", "a.db", "results.db"}).status, 0);
  EXPECT_EQ(lab.findings(), lab.findings("whole.db"));
  EXPECT_EQ(lab.rows("PRAGMA foreign_key_check"), "");
  EXPECT_THAT(lab.run().err, HasSubstr("6 done, 0 to do"));
}

TEST(Merge, KeepsTheTargetsLinksAndMixesNoTestSets) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run();
  const std::string before = lab.findings();
  std::ofstream(lab.path("test.csv"), std::ios::app) << "u1,i0\n";
  lab.run({"--db", "other.db", "--set", "seeds=[1,2]"});
  const std::string said = lab.antipode({"merge", "other.db"}).out;
  EXPECT_THAT(said, HasSubstr("uniform seed 1: kept the target's link"));
  EXPECT_THAT(said, HasSubstr("uniform seed 2: kept out"));
  EXPECT_EQ(lab.findings(), before);
  EXPECT_EQ(lab.rows("SELECT count(*) FROM history WHERE status = 'done'"), "3");
}

}  // namespace antipode::test
