#include <nlohmann/json.hpp>

#include "host/audit/split_export.hpp"
#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using nlohmann::json;

class DataCommand : public Loading {
 protected:
  DataCommand() {
    sandbox.write("train.csv", "u,a,5\nu,b,5\nu,b,4\nv,b,5\nv,c,1\nw,\"d\"\"\xC3\xA9\",5\n");
    sandbox.write("test.csv", "u,a,5\nv,a,5\nv,Z,5\nX,b,5\n");
    sandbox.write("x.toml", experiment_with("label = 'my/set'\nplugin = 'table'\nmin_rating = 4\n"
                                            "train = 'train.csv'\ntest = 'test.csv'\n"));
  }

  json audit(const std::string& experiment) const {
    const test::Finished finished = sandbox.antipode({"data", experiment, "--format", "json"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    return json::parse(finished.out);
  }
};

TEST_F(DataCommand, CountsEverything) {
  const json found = audit("x.toml").at(0);
  const json expected = json::parse(R"({
    "dataset": "my/set", "users": 4, "items": 4, "interactions": 7, "duplicates": 1, "overlap": 1,
    "train": 4, "validation": 0, "test": 3, "density": 0.4375,
    "components": 2, "largest_component": 4,
    "user_degrees": {"p0": 1, "p25": 1, "p50": 1, "p75": 2, "p90": 3, "p99": 3, "p100": 3},
    "steps": [{"step": "read", "users": 3, "items": 4, "pairs": 6},
              {"step": "min_rating = 4", "users": 3, "items": 3, "pairs": 5},
              {"step": "duplicates", "users": 3, "items": 3, "pairs": 4}]})");
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(found.at(key), value) << key;
  EXPECT_EQ(found.at("parts").at("test"), json::parse(R"({
    "users": 2, "items": 3, "cold_users": 1, "cold_items": 1, "cold_pairs": 2, "tied_users": 0})"));

  const test::Finished text = sandbox.antipode({"data", "x.toml"});
  EXPECT_THAT(text.out, AllOf(HasSubstr("my/set: 4 users, 4 items, 7 interactions"),
                              HasSubstr(found.at("digest").get<std::string>()),
                              testing::ContainsRegex("\nv +c +1 +-\n")));
}

TEST_F(DataCommand, AWrongFileGivesStatusTwoAndItsLine) {
  sandbox.write("test.csv", "u,a,5\nv,a,5\nv\n");
  const test::Finished finished = sandbox.antipode({"data", "x.toml"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.err, HasSubstr("test.csv:3: "));
  EXPECT_EQ(finished.out, "");
}

TEST_F(DataCommand, ExportsTheExactSplitAndOverwritesNoOther) {
  for (int time = 0; time < 2; ++time) {
    ASSERT_EQ(sandbox.antipode({"data", "x.toml", "--export", "out"}).status, 0);
  }
  EXPECT_EQ(sandbox.read("out/my_set/train.txt"), "0 0 1\n1 1\n2 2\n");
  EXPECT_EQ(sandbox.read("out/my_set/test.txt"), "1 3 0\n3 1\n");
  EXPECT_EQ(sandbox.read("out/my_set/user_list.txt"), "org_id remap_id\nu 0\nv 1\nw 2\nX 3\n");
  sandbox.write("out/my_set/back.toml",
                experiment_with("plugin = 'table'\ntrain = 'my_set.train.inter'\n"
                                "test = 'my_set.test.inter'\n"));
  EXPECT_EQ(audit("out/my_set/back.toml").at(0).at("digest"), audit("x.toml").at(0).at("digest"));

  const test::Finished other =
      sandbox.antipode({"data", "x.toml", "--export", "out", "--set", "dataset.min_rating=1"});
  EXPECT_EQ(other.status, 2);
  EXPECT_THAT(other.err, HasSubstr("is there already"));
  EXPECT_EQ(sandbox.read("out/my_set/train.txt"), "0 0 1\n1 1\n2 2\n");
}

TEST_F(DataCommand, EachExportSaysWhatItHolds) {
  const test::Finished finished =
      sandbox.antipode({"data", "x.toml", "--export", "out", "--set", "dataset.min_rating=[4,1]"});
  EXPECT_THAT(finished.err, HasSubstr("remove its s_pre_adj_mat.npz"));
  const json manifest = json::parse(sandbox.read("out/my_set-2/manifest.json"));
  EXPECT_EQ(manifest.at("params").at("dataset").at("min_rating"), 1);
  EXPECT_EQ(manifest.at("train"), 5);
  EXPECT_EQ(json::parse(sandbox.read("out/my_set/manifest.json")).at("digest"),
            audit("x.toml").at(0).at("digest"));

  sandbox.write("old/my_set/s_pre_adj_mat.npz", "stale");
  EXPECT_THAT(sandbox.antipode({"data", "x.toml", "--export", "old"}).err,
              HasSubstr("graph of other data"));
}

TEST_F(DataCommand, IdsThatRecBoleCannotReadAreRenamed) {
  sandbox.write("train.csv", "Jos\xE9,None,5\nu,item_0,5\nu,\xC3\xA9,5\n");
  sandbox.write("test.csv", "u,None,5\n");
  ASSERT_EQ(sandbox.antipode({"data", "x.toml", "--export", "out"}).status, 0);
  EXPECT_EQ(sandbox.read("out/my_set/item_list.txt"),
            "org_id remap_id\n\xC3\xA9 0\nNone 1\nitem_0 2\n");
  EXPECT_EQ(sandbox.read("out/my_set/my_set.train.inter"),
            "user_id:token\titem_id:token\nu\t\xC3\xA9\nu\titem_0\nuser_1\titem__1\n");
  EXPECT_THAT(sandbox.read("out/my_set/manifest.json"), HasSubstr("call each item__N"));
}

TEST_F(DataCommand, TheAuditNamesTheProtocolAndCountsWhatWasLeftOut) {
  sandbox.write("log.csv",
                "user,item,label,kind,time\nu,a,1,buy,1\nu,b,1,buy,1\nu,c,0,buy,1\nu,d,0,buy,1\nu,"
                "e,0,buy,1\nNA,a,1,buy,2\n,a,1,buy,2\nu,f,1,view,3\n");
  sandbox.write(
      "log.toml",
      experiment_with("plugin = 'table'\npath = 'log.csv'\nwhere.kind = 'buy'\ndrop_anonymous = "
                      "true\n[split]\nmethod = 'leave_one_out'\n"));
  const json found = audit("log.toml").at(0);
  const json expected{
      {"interactions", 2}, {"dislikes", 3}, {"anonymous", 2}, {"unmatched", 1}, {"duplicates", 0}};
  for (const auto& [key, value] : expected.items()) EXPECT_EQ(found.at(key), value) << key;
  EXPECT_EQ(found.at("parts").at("test").at("tied_users"), 1);
  EXPECT_THAT(sandbox.antipode({"data", "log.toml", "--set", "dataset.time=none"}).out,
              AllOf(HasSubstr("protocol    test: one random pair of each user"),
                    ContainsRegex("\nlog.csv +8 +1 +2 +3 +0 +0\n")));
}

TEST_F(DataCommand, EachValueOfAnAxisIsADataSet) {
  sandbox.write("axis.toml",
                experiment_with("plugin = 'synthetic'\nmixing = 0\ncommunities = 4\nskew = 0\n"
                                "[split]\nseed = [1, 2]\n"));
  const json found = audit("axis.toml");
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[1].at("params").at("split").at("seed"), 2);
  EXPECT_NE(found[0].at("digest"), found[1].at("digest"));
  EXPECT_EQ(found[0].at("components"), 4);
  EXPECT_THAT(export_names({"a", "a", "a-2", ".."}),
              testing::ElementsAre("a", "a-2", "a-2-2", "__"));
}

}  // namespace
}  // namespace antipode::host
