#include <nlohmann/json.hpp>

#include "host/audit/split_export.hpp"
#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

using nlohmann::json;

class DataCommand : public Loading {
 protected:
  DataCommand() {
    sandbox.write("train.csv", "u,a,5\nu,b,5\nu,b,4\nv,b,5\nv,c,1\nw,\"d\"\"\xE9\",5\n");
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
    "users": 2, "items": 3, "cold_users": 1, "cold_items": 1, "cold_pairs": 2})"));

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
