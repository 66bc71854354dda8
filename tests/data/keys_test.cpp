#include <nlohmann/json.hpp>

#include "tests/data/loading.hpp"

namespace antipode::host {
namespace {

std::string toml_text(const nlohmann::json& value) {
  if (!value.is_object()) return value.dump();
  std::string members;
  for (const auto& [key, member] : value.items()) {
    members += fmt::format("{}{} = {}", members.empty() ? "" : ", ", key, toml_text(member));
  }
  return "{" + members + "}";
}

class DataKeys : public Loading {
 protected:
  DataKeys() {
    sandbox.write(
        "my [data]/part_2.csv",
        "user,item,kind,date\nu,c,buy,2020-01-03\nu,b,view,2020-01-01\nv,c,buy,2020-01-01\n");
    sandbox.write(
        "my [data]/part_10.csv",
        "user,item,kind,date\nu,a,buy,2020-01-02\nv,a,buy,2020-01-04\nNA,a,view,2020-01-04\n");
    sandbox.write("my [data]/lists.txt", "7 30 10 20\n8 20 30 10\n");
  }

  test::Finished run(const std::string& dataset, const std::string& split = "{}") const {
    sandbox.write(
        "my [data]/x.toml",
        fmt::format("name = 'x'\nmodel.plugin = 'most_popular'\ndataset = {}\nsplit = {}\n",
                    dataset, split));
    return sandbox.antipode({"data", "my [data]/x.toml", "--format", "json"});
  }

  // Also checks that `params` alone gives the same again.
  nlohmann::json audit(const std::string& dataset, const std::string& split = "{}") const {
    const test::Finished first = run(dataset, split);
    EXPECT_EQ(first.status, 0) << first.err;
    nlohmann::json found = nlohmann::json::parse(first.out).at(0);
    const nlohmann::json& params = found.at("params");
    EXPECT_EQ(run(toml_text(params.at("dataset")), toml_text(params.at("split"))).out, first.out);
    return found;
  }

  const std::string bought = "plugin = 'table', files = ['part_*.csv'], where = {kind = ['buy']}";
};

TEST_F(DataKeys, PatternsMatchInNaturalOrderAndEachFileOnce) {
  const auto found =
      audit("{plugin = 'table', files = ['part_*.csv', './part_2.csv'], drop_anonymous = true}");
  EXPECT_THAT(found.at("files").at(0).at("sources").get<std::vector<std::string>>(),
              ElementsAre(testing::EndsWith("/part_2.csv"), testing::EndsWith("/part_10.csv")));
  EXPECT_EQ(found.at("interactions"), 5);
}

TEST_F(DataKeys, EachReachesTheDataAndReadsBackFromParams) {
  EXPECT_EQ(audit("{" + bought + "}").at("interactions"), 4);
  EXPECT_EQ(audit("{plugin = 'table', path = 'part_2.csv', user_core = 2}").at("users"), 1);
  EXPECT_EQ(audit("{plugin = 'table', path = 'part_2.csv', core = 2, user_core = 0}").at("items"),
            1);
  for (const std::string& dataset :
       {bought, std::string("plugin = 'adjacency', path = 'lists.txt'")}) {
    EXPECT_THAT(audit("{time = 'row', " + dataset + "}", "{method = 'temporal', seed = 3}")
                    .at("protocol")
                    .get<std::string>(),
                HasSubstr("time by row"));
  }
  const std::string two_files =
      "{plugin = 'table', train = 'part_2.csv', test = 'part_10.csv', drop_anonymous = true}";
  EXPECT_EQ(audit(two_files).at("test"), 2);
  EXPECT_EQ(audit(two_files, "{pool = true, test = 0.5}").at("test"), 3);
}

TEST_F(DataKeys, AGlobalCutTakesADateOrANumber) {
  for (const std::string time :
       {"2020-01-03", "'2020-01-03'", "2020-01-03T01:00:00+01:00", "1578009600"}) {
    const auto found = audit("{" + bought + "}",
                             "{method = 'global_time', validation = 0, test_from = " + time + "}");
    EXPECT_EQ(found.at("test"), 2);
    EXPECT_EQ(found.at("params").at("split").dump(),
              R"({"method":"global_time","test_from":"2020-01-03","validation":0.0})");
  }
  const auto found = audit(
      "{" + bought + "}",
      "{method = 'global_time', test_from = 2020-01-04, validation_from = 2020-01-02T12:30:00}");
  EXPECT_EQ(found.at("validation"), 1);
}

TEST_F(DataKeys, SettingsWithNoEffectStayOutOfParams) {
  const auto found = audit(
      "{plugin = 'adjacency', path = 'lists.txt', user_core = 2, item_core = 2}", "{pool = true}");
  EXPECT_EQ(
      found.at("params").dump(),
      R"({"dataset":{"core":2,"first":"auto","path":"lists.txt","plugin":"adjacency","skip":0},)"
      R"("split":{"method":"random","seed":0,"test":0.2,"validation":0.1}})");
}

TEST_F(DataKeys, PathsTakeEnvironmentVariables) {
  sandbox.environment["RATINGS"] = sandbox.path("store");
  sandbox.write("store/r.csv", "u,a\nu,b\n");
  sandbox.write("my [data]/$own.csv", "u,a\nu,b\n");
  for (const std::string key : {"path = '$RATINGS/r.csv'", "files = ['${RATINGS}/*.csv']",
                                "path = '$RATINGS/../store/r.csv'", "path = '$own.csv'"}) {
    EXPECT_EQ(audit("{plugin = 'table', " + key + "}").at("interactions"), 2) << key;
  }
}

TEST_F(DataKeys, AWrongOneIsRefusedWithItsLine) {
  const std::string lists = "{plugin = 'adjacency', path = 'lists.txt'}";
  for (const auto& [dataset, split, expected] : std::vector<std::array<std::string, 3>>{
           {"{plugin = 'table', path = '$ANTIPODE_NO_SUCH/r.csv'}", "{}",
            "x.toml:3: .*ANTIPODE_NO_SUCH, which is not set"},
           {"{plugin = 'table', files = ['part_*.csv', '*.tsv']}", "{}",
            "x.toml:3: no file matches .*tsv"},
           {"{plugin = 'table', files = []}", "{}", "x.toml:3: 'files' lists no file"},
           {"{" + bought + ", path = 'lists.txt'}", "{}", "x.toml:3: 'path' beside 'files'"},
           {"{plugin = 'table', path = 'lists.txt', where = 'kind=buy'}", "{}",
            "x.toml:3: 'where' gives each column"},
           {"{plugin = 'adjacency', path = 'lists.txt', where = {a = 1}}", "{}",
            "x.toml:3: .*no key 'where'"},
           {lists, "{test_from = 2020-01-01}", "x.toml:4: 'test_from' needs method"},
           {lists, "{method = 'global_time', test_from = '1/2/2020'}",
            "x.toml:4: .*takes a date such as"}}) {
    EXPECT_THAT(run(dataset, split).err, ContainsRegex(expected));
  }
}

}  // namespace
}  // namespace antipode::host
