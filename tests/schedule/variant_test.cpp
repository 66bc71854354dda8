// Which runs are shown together.
#include <sqlite3.h>
#include "host/store/merge.hpp"
#include "host/system/files.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

const Words trial{"--set", "train.epochs=1", "--set", "seeds=[1,2,3,4]"};

std::string ready_query(const std::string& name, const std::string& columns) {
  std::string sql = host::read_file(source_path("db/queries/" + name));
  return "SELECT " + columns + " FROM (" + sql.erase(sql.rfind(';')) + ")";
}

}  // namespace

TEST(Variants, ATrialNeverEntersThePlainFilesTable) {
  const Lab lab;
  lab.experiment("seeds = [1, 2, 3]", uniform + wayward);
  const std::string plain = lab.run().out;
  const std::string tried = lab.run(trial).out;
  EXPECT_THAT(tried, HasSubstr("small, lightgcn (variant 1: train.epochs=1): test scores"));
  EXPECT_EQ(lab.antipode({"report"}).out, tried);
  EXPECT_THAT(lab.antipode({"report", "--plot", "gains"}).out,
              HasSubstr("variant 1: train.epochs=1"));
  EXPECT_EQ(lab.antipode({"report", "e", "--variant", "0"}).out, plain);
  EXPECT_EQ(lab.run().out, plain);
  EXPECT_EQ(lab.antipode({"report"}).out, plain);
  EXPECT_EQ(lab.antipode({"status"}).out,
            "e (variant 0: the plain file): 6 done, 0 running, 0 failed, 0 missing\n"
            "e (variant 1: train.epochs=1): 8 done, 0 running, 0 failed, 0 missing\n");
  EXPECT_THAT(lab.antipode({"report", "--variant", "2"}).err,
              HasSubstr("no variant 2; it has:\n  variant 0"));
}

TEST(Variants, NoReadyQueryComparesAcrossThem) {
  const Lab lab;
  lab.experiment("seeds = [1, 2, 3]", uniform + wayward);
  lab.run();
  lab.run(trial);
  lab.run({"--set", "baseline=wayward"});
  EXPECT_EQ(lab.rows(ready_query("best_settings.sql", "variant, n, params ->> '$.train.epochs'") +
                     " WHERE sampler = 'uniform'"),
            "0|3|6\n1|4|1\n2|3|6");
  EXPECT_EQ(lab.rows(ready_query("sensitivity.sql", "axis")), "");
  EXPECT_EQ(lab.rows(ready_query("paired_gains.sql", "variant, sampler, pairs")),
            "0|wayward|3\n1|wayward|4\n2|uniform|3");
  EXPECT_EQ(lab.rows(ready_query("convergence.sql", "variant, count(*), count(steps) > 0") +
                     " GROUP BY 1"),
            "0|6|1\n1|8|1\n2|6|1");
}

TEST(ReadyQueries, PairASamplerThatBringsDefaultsWithTheBaselineOfItsOwnLoss) {
  const Lab lab;
  lab.experiment("", uniform + "[[sampler]]\nplugin = 'in_batch'\n");
  lab.run({"--set", "model.loss=[bpr,softmax]"});
  const std::string loss_of = "(SELECT loss FROM runs r WHERE r.configuration_id = q.";
  EXPECT_EQ(lab.rows(ready_query("paired_gains.sql",
                                 loss_of + "configuration_id), " + loss_of + "baseline_id)") +
                     " q ORDER BY 1"),
            "bpr|bpr\nsoftmax|softmax");
}

TEST(Variants, AddedSeedsStayWhileTheirCodeDoes) {
  Lab lab;
  lab.own_plugins(test_plugin_folder("faulty"));
  const std::string seeds = "SELECT variant, seed FROM runs ORDER BY 2";
  lab.experiment("seeds = [1, 2]", wayward);
  lab.run();
  EXPECT_THAT(lab.run({"--set", "seeds = [5]"}).out, testing::ContainsRegex("wayward +1  "));
  EXPECT_THAT(lab.antipode({"report"}).out, testing::ContainsRegex("wayward +3  "));
  lab.experiment("seeds = [1]", wayward);
  lab.run();
  EXPECT_EQ(lab.rows(seeds), "0|1\n0|5");
  lab.rebuild_plugins();
  lab.run();
  EXPECT_EQ(lab.rows(seeds), "0|1");
}

TEST(Variants, ACallPrintsItsOwnCellsWhileAnotherFileHasItsName) {
  Lab lab;
  lab.experiment("", uniform);
  lab.write("other.toml", lab.read("e.toml"));
  lab.experiment("", wayward);
  lab.environment["WAYWARD_HOLD"] = lab.write("hold", "");
  Background first(lab, {"run", "e.toml"});
  ASSERT_TRUE(eventually([&] { return lab.traced("hold") == 1; }));
  EXPECT_THAT(lab.antipode({"run", "other.toml"}).out, HasSubstr("\nuniform  "));
  remove(lab.path("hold"));
  EXPECT_EQ(first.wait(), 0);
  EXPECT_THAT(lab.read("background.log"),
              AllOf(HasSubstr("\nwayward  "), Not(HasSubstr("uniform"))));
}

TEST(Merge, MixesNoVersionsOfAnInputAndKeepsVariantsApart) {
  const Lab lab;
  const std::string listed = uniform + "[[model]]\nplugin = 'listed'\nlist = 'list.txt'\n";
  lab.write("list.txt", "3");
  lab.experiment("seeds = [1, 2]", listed);
  lab.run();
  lab.run({"--set", "train.epochs=2"});
  lab.write("list.txt", "30");
  lab.experiment("seeds = [3, 4]", listed);
  lab.run({"--db", "other.db"});
  lab.run({"--db", "other.db", "--set", "train.epochs=1"});
  EXPECT_THAT(
      lab.antipode({"merge", "other.db"}).out,
      HasSubstr(
          "listed uniform seed 3: kept out, since the target's other seeds ran with a different"));
  EXPECT_EQ(lab.rows("SELECT DISTINCT model, n FROM summary WHERE variant = 0 ORDER BY 1"),
            "lightgcn|4\nlisted|2");
  EXPECT_EQ(lab.rows("SELECT count(DISTINCT code_digest), count(DISTINCT files ->> "
                     "'$.\"list.txt\".digest') FROM history WHERE model = 'listed'"),
            "2|2");
  EXPECT_EQ(lab.rows("SELECT variant, overrides ->> 0 FROM variants ORDER BY 1"),
            "0|\n1|train.epochs=2\n2|train.epochs=1");
}

TEST(Merge, LetsNoTrialOfAnEditedFileCompeteWithTheTargetsSettings) {
  const Lab lab;
  lab.experiment("", "[[sampler]]\nplugin = 'popularity'\nexponent = 0.5\n");
  lab.run();
  lab.experiment("seeds = [1, 2]", "[[sampler]]\nplugin = 'popularity'\nexponent = 1\n" + uniform);
  lab.run({"--db", "other.db"});
  EXPECT_THAT(lab.antipode({"merge", "other.db"}).out,
              HasSubstr("gives these labels other settings"));
  EXPECT_EQ(lab.rows("SELECT sampler, count(*) FROM runs GROUP BY 1"), "popularity|1\nuniform|2");
  EXPECT_EQ(lab.rows("SELECT count(*) FROM history"), "5");
}

TEST(Variants, AddedSeedsDoNotCountAControlTwice) {
  const Lab lab;
  lab.experiment("", uniform + "[[model]]\nplugin = 'most_popular'\n");
  lab.run();
  lab.run({"--set", "seeds=[5]"});
  EXPECT_EQ(lab.rows("SELECT model, count(*) FROM runs GROUP BY 1"), "lightgcn|2\nmost_popular|1");
}

TEST(Merge, LeavesTheQueriesNoChoiceAcrossData) {
  const Lab lab;
  lab.experiment("", "[[sampler]]\nplugin = 'popularity'\nexponent = 0.5\n");
  lab.run();
  lab.write("test.csv", lab.read("test.csv") + "u1,i0\n");
  lab.experiment("", "[[sampler]]\nplugin = 'popularity'\nexponent = 1\n");
  lab.run({"--db", "other.db"});
  lab.antipode({"merge", "other.db"});
  EXPECT_EQ(lab.rows(ready_query("best_settings.sql", "count(*)")), "2");
  EXPECT_EQ(lab.rows(ready_query("sensitivity.sql", "axis")), "");
}

TEST(Merge, NeedsNoFormatFunction) {
  const Lab lab;
  lab.experiment("", uniform);
  lab.run({"--db", "other.db"});
  SQLite::Database target = host::open_for_writing(lab.path("results.db"));
  // As in SQLite before 3.38.
  sqlite3_set_authorizer(
      target.getHandle(),
      [](void*, int action, const char*, const char* name, const char*, const char*) {
        return action == SQLITE_FUNCTION && std::string_view(name) == "format" ? SQLITE_DENY
                                                                               : SQLITE_OK;
      },
      nullptr);
  EXPECT_EQ(host::merge_into(target, lab.path("other.db")).finished, 1);
}

}  // namespace antipode::test
