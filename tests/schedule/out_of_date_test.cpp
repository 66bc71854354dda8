// What a change to a plugin, a file or the data does to runs that are done.
#include <iterator>
#include <set>
#include <sstream>
#include "host/system/random.hpp"
#include "tests/fixtures/lab.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

const std::string listed_model = uniform + "[[model]]\nplugin = 'listed'\nlist = 'list.txt'\n";

std::string recommended(const Lab& lab, const std::string& model) {
  const Finished finished = lab.antipode(
      {"recommend", lab.rows("SELECT run_id FROM history WHERE model = '" + model + "'"), "--user",
       "u7"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  return finished.out;
}

}  // namespace

TEST(OutOfDate, ARebuiltPluginShowsInStatusAndEveryReport) {
  Lab lab;
  lab.own_plugins(test_plugin_folder("faulty"));
  lab.experiment("seeds = [1, 2]", uniform + wayward);
  lab.run();
  EXPECT_EQ(lab.antipode({"status"}).out, "e: 4 done, 0 running, 0 failed, 0 missing\n");
  lab.rebuild_plugins();
  EXPECT_EQ(lab.antipode({"status"}).out,
            "e: 2 done, 2 out of date, 0 running, 0 failed, 0 missing\n"
            "  out of date  small lightgcn wayward: sampler 'wayward' changed\n");
  for (const char* format : {"text", "markdown", "latex", "csv", "html"}) {
    EXPECT_THAT(lab.antipode({"report", "--format", format}).out, HasSubstr("out of date"))
        << format;
  }
  EXPECT_THAT(lab.antipode({"report", "--plot", "gains"}).out, HasSubstr("out of date"));
  lab.run();
  EXPECT_THAT(lab.antipode({"report"}).out, Not(HasSubstr("out of date")));
}

TEST(OutOfDate, FilesAndDataCountByTheirContent) {
  const Lab lab;
  lab.write("list.txt", "3");
  lab.experiment("", listed_model);
  lab.run();
  const auto status = [&] { return lab.antipode({"status"}).out; };
  lab.write("list.txt", "3");
  lab.write("train.csv", lab.read("train.csv") + "\n");
  EXPECT_THAT(status(), HasSubstr("e: 2 done, 0 running"));
  lab.write("list.txt", "4");
  EXPECT_THAT(status(), AllOf(HasSubstr("1 done, 1 out of date"), HasSubstr("list.txt changed")));
  lab.write("train.csv", lab.read("train.csv") + "u0,i40\n");
  EXPECT_THAT(status(), AllOf(HasSubstr("2 out of date"), HasSubstr("data set 'small'")));
  remove(lab.path("train.csv"));
  remove(lab.path("list.txt"));
  lab.experiment("", uniform);
  EXPECT_EQ(status(),
            "e: 2 done, 0 running, 0 failed, 0 missing\n  e.toml has been edited since\n");
}

TEST(OutOfDate, FollowsAProjectThatHasMovedAndAVariableThatHasChanged) {
  Lab first;
  first.write("list.txt", "3");
  first.experiment("", listed_model);
  first.run();
  const std::string expected = recommended(first, "lightgcn");
  Lab copy;
  std::filesystem::copy(
      first.path(), copy.path(),
      std::filesystem::copy_options::recursive | std::filesystem::copy_options::overwrite_existing);
  copy.write("list.txt", "4");
  EXPECT_THAT(copy.antipode({"status"}).out, HasSubstr("list.txt changed"));
  remove(first.path("train.csv"));
  EXPECT_EQ(recommended(copy, "lightgcn"), expected);

  copy.write("a/train.csv", copy.read("train.csv"));
  copy.write("b/train.csv", copy.read("train.csv") + "u0,i40\n");
  copy.environment["PART"] = "a";
  copy.run({"--db", "by_variable.db", "--set", "dataset.train=$PART/train.csv"});
  copy.environment["PART"] = "b";
  EXPECT_THAT(copy.antipode({"status", "--db", "by_variable.db"}).out, HasSubstr("2 out of date"));
}

TEST(Numerics, StandForTheBinaryUnlessItsSourceHadUncommittedChanges) {
  Lab lab;
  lab.own_plugins(test_plugin_folder("promising"));
  const auto stamp = [&](const std::string& state) {
    lab.write("mine/promising_sampler.so",
              lab.read("mine/promising_sampler.so") + "\nantipode commit 0123abc " + state + "\n");
  };
  lab.experiment("", wayward);
  stamp("clean");
  lab.run();
  EXPECT_EQ(lab.rows("SELECT builds -> '$.\"sampler/wayward\"' FROM runs"),
            R"({"commit":"0123abc","dirty":false,"numerics":"7"})");
  lab.rebuild_plugins();
  EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("1 done, 0 running"));
  EXPECT_THAT(lab.run().err,
              AllOf(HasSubstr("1 done, 0 to do"), HasSubstr("came from other builds")));
  stamp("dirty");
  EXPECT_THAT(lab.antipode({"status"}).out, HasSubstr("1 out of date"));
  EXPECT_THAT(lab.run().err, HasSubstr("0 done, 1 to do"));
}

TEST(Numerics, ARebuildOfTheShippedPluginsKeepsRunsAndWeights) {
  Lab lab;
  lab.own_plugins(shipped_plugin_folder());
  lab.experiment("", uniform);
  lab.run();
  const std::string before = recommended(lab, "lightgcn");
  lab.rebuild_plugins();
  remove_all(lab.path("results.db.files/inputs"));
  EXPECT_EQ(recommended(lab, "lightgcn"), before);
  EXPECT_THAT(lab.run().err, HasSubstr("1 done, 0 to do"));
}

TEST(StoredRun, RecommendsWithTheFileAndThePluginThatItHad) {
  Lab lab;
  lab.own_plugins(test_plugin_folder("faulty"));
  lab.write("list.txt", "3");
  lab.experiment("", listed_model);
  lab.run();
  const std::string before = recommended(lab, "listed");
  lab.write("list.txt", "30");
  EXPECT_EQ(recommended(lab, "listed"), before);
  remove_all(lab.path("mine"));
  EXPECT_EQ(recommended(lab, "listed"), before);

  remove_all(lab.path("results.db.files/inputs"));
  lab.own_plugins(test_plugin_folder("faulty"));
  lab.rebuild_plugins();
  const Finished refused = lab.antipode(
      {"recommend", lab.rows("SELECT run_id FROM runs WHERE model = 'listed'"), "--user", "u7"});
  EXPECT_THAT(refused.err, HasSubstr("list.txt has changed"));
  lab.write("list.txt", "3");
  EXPECT_EQ(recommended(lab, "listed"), before);
}

TEST(StoredRun, ThatIsTrainedAgainForAMetricIsReplacedWhole) {
  Lab lab;
  lab.experiment("", wayward);
  lab.run({"--no-weights"});
  const std::string first = lab.rows("SELECT value FROM curves");
  lab.environment["WAYWARD_SALT"] = "5";
  lab.run({"--no-weights", "--set", "eval.metrics=[ndcg@5,mrr@3]"});
  lab.run({"--db", "direct.db", "--set", "eval.metrics=[ndcg@5,mrr@3,recall@5]"});
  EXPECT_NE(lab.rows("SELECT value FROM curves WHERE variant = 0 AND metric != 'mrr@3'"), first);
  for (const char* sql :
       {"SELECT DISTINCT split, metric, value FROM results ORDER BY 1, 2",
        "SELECT DISTINCT epoch, split, metric, value FROM curves ORDER BY 1, 2, 3"}) {
    EXPECT_EQ(lab.rows(sql), lab.rows(sql, "direct.db"));
  }
}

TEST(Streams, OfAModelAndASamplerDifferUnderOneName) {
  Lab lab;
  lab.environment["WAYWARD_WORD"] = "noise";
  lab.write("list.txt", "3");
  lab.experiment("", wayward + "[[model]]\nplugin = 'listed'\nlist = 'list.txt'\n");
  lab.run();
  std::istringstream log(lab.rows("SELECT log FROM runs WHERE model = 'listed'"));
  const Words words(std::istream_iterator<std::string>(log), {});
  ASSERT_THAT(words,
              testing::ElementsAre("model's", "word", testing::_, "sampler's", "word", testing::_));
  EXPECT_NE(words[2], words[5]);
}

TEST(Streams, OfNoTwoOwnersAreAlike) {
  using host::StreamOwner;
  for (const char* name :
       {"weights", "subspace", "negatives", "positives", "diagnostics", "split.test", "any"}) {
    const std::set keys{stream_key(1, name, StreamOwner::model),
                        stream_key(1, name, StreamOwner::sampler)};
    EXPECT_EQ(keys.size(), 2) << name;
  }
  for (const StreamOwner plugin : {StreamOwner::model, StreamOwner::sampler}) {
    EXPECT_NE(stream_key(1, "positives", plugin), host::stream_key(1, "positives"));
  }
}

}  // namespace antipode::test
