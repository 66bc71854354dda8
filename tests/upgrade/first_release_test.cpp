// A database with weights and a checkpoint, as release 0.1.0 wrote them.
#include <boost/algorithm/string.hpp>
#include <map>
#include <set>
#include "antipode/kernels/instruction_set.hpp"
#include "host/store/statement.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  boost::split(lines, boost::trim_copy(text), boost::is_any_of("\n"));
  return lines;
}

}  // namespace

class FirstRelease : public testing::Test {
 protected:
  FirstRelease() {
    std::filesystem::copy(source_path("tests/upgrade/release-0.1.0"), lab.path(),
                          std::filesystem::copy_options::recursive);
    rename(lab.path("results.sqlite"), lab.path("results.db"));
    rename(lab.path("results.sqlite.files"), lab.path("results.db.files"));
    lab.change("UPDATE source SET path = replace(path, '/tmp/release/', '" + lab.path().string() +
               "')");
    lab.own_plugins(shipped_plugin_folder());
  }

  Finished run(const std::string& file, Words options = {}) const {
    options.insert(options.begin(), {"run", file});
    Finished finished = lab.antipode(options);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished;
  }

  // Each row of a view, in these columns, in any order.
  static std::multiset<std::string> rows_of(SQLite::Database& database, const std::string& view,
                                            const std::string& columns) {
    std::multiset<std::string> rows;
    host::for_each_row(database, ("SELECT json_array(" + columns + ") FROM " + view).c_str(),
                       [&](SQLite::Statement& row) { rows.insert(host::text_at(row, 0)); });
    return rows;
  }

  void expect_released_recommendations() const {
    std::map<std::string, std::string> expected;
    for (const std::string& line : lines_in(lab.read("expected/recommendations.csv"))) {
      expected[line.substr(0, line.find(','))] += line.substr(line.find(',') + 1) + "\n";
    }
    ASSERT_EQ(expected.size(), 20);
    for (const auto& [id, text] : expected) {
      const Finished finished =
          lab.antipode({"recommend", id, "--user", "u5", "--top", "3", "--format", "csv"});
      const std::vector<std::string> now = lines_in(finished.out);
      const std::vector<std::string> then = lines_in(text);
      ASSERT_EQ(now.size(), 4) << finished.err;
      for (size_t rank = 0; rank < 3; ++rank) {
        const size_t score = then[rank].rfind(',') + 1;
        EXPECT_EQ(now[rank + 1].substr(0, score), then[rank].substr(0, score));
        // Another instruction set changes last digits.
        EXPECT_NEAR(std::stod(now[rank + 1].substr(score)), std::stod(then[rank].substr(score)),
                    1e-6);
      }
    }
  }

  Lab lab;
};

TEST_F(FirstRelease, EachViewHasTheRowsThatItHad) {
  copy_file(lab.path("results.db"), lab.path("released.db"));
  SQLite::Database released(lab.path("released.db").string());
  SQLite::Database migrated = host::open_for_writing(lab.path("results.db"));
  size_t views = 0;
  host::for_each_row(released, R"(
      SELECT v.name, group_concat('"' || c.name || '"') FROM sqlite_master v, pragma_table_info(v.name) c
      WHERE v.type = 'view' GROUP BY 1)",
                     [&](SQLite::Statement& row) {
                       const std::string view = host::text_at(row, 0);
                       const auto rows = rows_of(released, view, host::text_at(row, 1));
                       EXPECT_FALSE(rows.empty());
                       EXPECT_EQ(rows_of(migrated, view, host::text_at(row, 1)), rows) << view;
                       ++views;
                     });
  EXPECT_EQ(views, 8);
  EXPECT_EQ(lab.rows("PRAGMA foreign_key_check"), "");
  EXPECT_EQ(
      lab.rows("SELECT variant, params ->> '$.train.epochs', group_concat(DISTINCT seed) FROM runs "
               "WHERE experiment = 'main' AND sampler = 'dns' GROUP BY 1"),
      "0|4|1,2,7\n1|2|1,2,3");
}

TEST_F(FirstRelease, ItsWeightsRecommendTheSameAndReadingChangesNoFile) {
  const std::string before = lab.read("results.db");
  expect_released_recommendations();
  EXPECT_THAT(lab.antipode({"status", "main"}).out, HasSubstr("plain file): 8 done, 0 running"));
  EXPECT_THAT(lab.antipode({"report", "main"}).out, HasSubstr("wall time"));
  EXPECT_TRUE(lab.read("results.db") == before);
}

TEST_F(FirstRelease, ItsRunsAreNotDoneAgainAndShareMeansWithNewOnes) {
  EXPECT_THAT(run("main.toml").err, HasSubstr("5 done, 0 to do"));
  EXPECT_THAT(run("main.toml", {"--set", "seeds=[8]"}).err, HasSubstr("0 done, 3 to do"));
  EXPECT_EQ(lab.rows("SELECT n FROM summary WHERE experiment = 'main' AND variant = 0 AND sampler "
                     "= 'dns' AND split = 'test'"),
            "4");
  EXPECT_EQ(lab.antipode({"gc", "--yes"}).out, "There is nothing to remove.\n");
  expect_released_recommendations();
}

TEST_F(FirstRelease, AScriptsRunHoldsUntilTheScriptChanges) {
  if (shipped_plugins().find("sampler/python") == nullptr) GTEST_SKIP() << "built without Python";
  EXPECT_THAT(run("script.toml", {"--dry-run"}).out, HasSubstr("1 done, 0 to do"));
  lab.write("first.py", lab.read("first.py") + "# edited\n");
  EXPECT_THAT(lab.antipode({"status", "script"}).out, HasSubstr("1 out of date"));
  EXPECT_THAT(run("script.toml").err, HasSubstr("0 done, 1 to do"));
}

TEST_F(FirstRelease, ItsCheckpointResumesToTheSameBits) {
  if (std::ranges::count(kernels::instruction_sets(), "AVX2") == 0) GTEST_SKIP() << "needs AVX2";
  lab.environment["ANTIPODE_INSTRUCTION_SET"] = "AVX2";
  EXPECT_THAT(run("stopped.toml").err, HasSubstr("resumed after"));
  EXPECT_EQ(lab.antipode({"sql", "--format", "csv",
                          "SELECT epoch, split, metric, value FROM curves WHERE experiment = "
                          "'stopped' ORDER BY 1, 2, 3"})
                .out,
            lab.read("expected/resumed.csv"));
}

TEST_F(FirstRelease, ItIsMergedWithoutBeingChanged) {
  const std::string before = lab.read("results.db");
  EXPECT_THAT(lab.antipode({"merge", "results.db", "--db", "all.db"}).out,
              HasSubstr("added 20 finished"));
  EXPECT_EQ(lab.findings("all.db"), lab.findings());
  EXPECT_TRUE(lab.read("results.db") == before);
  EXPECT_THAT(run("main.toml", {"--db", "all.db"}).err, HasSubstr("5 done, 0 to do"));
}

}  // namespace antipode::test
