// Each file of db/queries, on results whose answers are worked out by hand.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>

#include "host/store/database.hpp"
#include "host/system/files.hpp"
#include "tests/report/results_fixture.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::host::report {
namespace {

struct Question {
  std::string columns;
  std::string answer;
};

// The configurations are numbered 1 (RNS), 2 and 3 (A), and 4 (B).
const std::map<std::string, Question> questions{
    {"scores.sql",
     {"sampler, metric, n, mean, sd",
      "RNS ndcg@10 2 0.3 0.1414; A ndcg@10 2 0.6 0.1414; A ndcg@10 2 0.35 0.07071; "
      "B ndcg@10 1 0.1 -; RNS recall@10 2 0.6 0.2828; A recall@10 2 1.2 0.2828; "
      "A recall@10 2 0.7 0.1414; B recall@10 1 0.2 -; "}},
    {"best_settings.sql",
     {"configuration_id, validation, test", "1 0.3 0.3; 3 0.8 0.35; 4 0.1 0.1; "}},
    {"paired_gains.sql",
     {"configuration_id, pairs, wins, gain_percent", "2 2 2 100; 3 2 1 16.67; 4 1 0 -75; "}},
    {"convergence.sql",
     {"configuration_id, seed, steps, seconds",
      "1 1 300 3; 1 2 300 3; 2 1 - -; 2 2 - -; 3 1 100 1; 3 2 100 1; 4 2 - -; "}},
    {"cost.sql",
     {"configuration_id, n, longest_prepare_s, ms_per_step",
      "1 2 0 10; 2 2 5 10; 3 2 0 10; 4 1 0 10; "}},
    {"sensitivity.sql",
     {"sampler, axis, value, mean",
      "A sampler.uniform_mix 0 0.1; A sampler.uniform_mix 0.5 0.8; "}},
    {"diagnostics.sql",
     {"configuration_id, hardness, negative_coverage",
      "1 0.2 0.2; 2 0.2 0.2; 3 0.2 0.2; 4 0.15 0.15; "}},
    {"groups.sql",
     {"configuration_id, low_activity, tail_items",
      "1 0.15 0.075; 2 0.3 0.15; 3 0.175 0.0875; 4 0.05 0.025; "}},
    {"unfinished.sql", {"sampler, seed, status, error", "B 1 failed the loss <b>diverged; "}},
    {"still_improving.sql", {"sampler, seed, peak_epoch", "B 2 40; "}}};

std::string answer(SQLite::Database& database, const std::filesystem::path& file) {
  std::string sql = read_file(file);
  sql.erase(sql.rfind(';'));
  SQLite::Statement query(
      database, fmt::format("SELECT {} FROM ({})", questions.at(file.filename()).columns, sql));
  std::string text;
  while (query.executeStep()) {
    for (int index = 0; index < query.getColumnCount(); ++index) {
      const SQLite::Column value = query.getColumn(index);
      if (index > 0) text += ' ';
      text += value.isFloat() ? fmt::format("{:.4g}", value.getDouble()) : value.getText("-");
    }
    text += "; ";
  }
  return text;
}

TEST(Queries, EachGivesItsKnownAnswer) {
  const test::Sandbox sandbox;
  test::MadeResults(sandbox.path("results.db"))
      .experiment("e", "RNS")
      .add({"RNS", {.2, .4}})
      .add({.sampler = "A",
            .test = {.5, .7},
            .params = {{"sampler.uniform_mix", "0.0"}},
            .validation = {.1, .1},
            .prepare_seconds = 5})
      .add({"A", {.4, .3}, {{"sampler.uniform_mix", "0.5"}}, {.8, .8}})
      .add({"B", {NAN, .1}, {}, {}, {{.1, .2, .3, 1}}});
  SQLite::Database database = open_for_reading(sandbox.path("results.db"));
  size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::source_path("db/queries"))) {
    EXPECT_EQ(answer(database, file), questions.at(file.path().filename()).answer) << file;
    ++files;
  }
  EXPECT_EQ(files, questions.size());
}

TEST(Queries, ASamplerWithItsOwnModelSettingsMeetsAllOfTheBaselines) {
  const test::Sandbox sandbox;
  test::MadeResults(sandbox.path("results.db"))
      .experiment("e", "RNS")
      .add({"RNS", {.2}, {{"model.layers", "1"}}})
      .add({"RNS", {.4}, {{"model.layers", "2"}}})
      .add({"A", {.3}, {{"model.layers", "1"}}})
      .add({"B", {.5}, {{"model.layers", "3"}}});
  SQLite::Database database = open_for_reading(sandbox.path("results.db"));
  EXPECT_EQ(answer(database, test::source_path("db/queries/paired_gains.sql")),
            "4 1 1 150; 3 1 1 50; 4 1 1 25; ");
  // A's level is 0.198, which its 0.9 * 0.3 passes. B's is 0.396, which 0.9 * 0.5 passes.
  EXPECT_EQ(answer(database, test::source_path("db/queries/convergence.sql")),
            "1 1 300 3; 2 1 300 3; 3 1 200 2; 4 1 200 2; ");
}

TEST(Queries, TheManualNamesEveryViewAndColumn) {
  const test::Sandbox sandbox;
  const std::string manual = read_file(test::source_path("docs/database.md"));
  SQLite::Database database = open_for_writing(sandbox.path("results.db"));
  SQLite::Statement names(database, R"(
    SELECT v.name, c.name FROM sqlite_master v, pragma_table_info(v.name) c WHERE v.type = 'view')");
  while (names.executeStep()) {
    for (const int column : {0, 1}) {
      const std::string name = fmt::format("`{}`", names.getColumn(column).getText());
      EXPECT_NE(manual.find(name), std::string::npos) << name;
    }
  }
}

}  // namespace
}  // namespace antipode::host::report
