#include <fmt/core.h>

#include <set>

#include "tests/experiment/planning.hpp"

namespace antipode::host {

using testing::ElementsAre;
using testing::HasSubstr;

TEST_F(Planning, FillsInTheDefaults) {
  const Plan result = plan(smallest);
  EXPECT_EQ(result.name, "trial");
  EXPECT_EQ(result.baseline, "uniform");
  EXPECT_EQ(result.timeout, 0);
  ASSERT_EQ(result.cells.size(), 1);
  EXPECT_EQ(result.data.at(0).label, "lastfm");
  EXPECT_EQ(result.data.at(0).split.test, 0.2);
  EXPECT_EQ(result.cells[0].run.seed, 1);
  EXPECT_EQ(result.cells[0].run.eval.metrics.size(), 3);
  EXPECT_EQ(result.cells[0].params,
            R"({"dataset":{"preset":"lastfm"},)"
            R"("eval":{"cold":"miss","every":10,"metric":"ndcg@10","select":"validation"},)"
            R"("model":{"dim":64,"layers":3,"learning_rate":0.001,"plugin":"learner"},)"
            R"("sampler":{"plugin":"uniform"},)"
            R"("split":{"method":"random","seed":0,"validation":0.1},)"
            R"("train":{"batch_size":2048,"epochs":1000,"negatives":1,"patience":150,)"
            R"("positives":"by_user"}})");
}

TEST_F(Planning, CarriesEveryKeyToItsSpec) {
  const Plan result = plan(R"(
name = "all"
seeds = [7]
baseline = "b"
timeout = 90
dataset = { label = "mine", plugin = "adjacency", path = "a.txt", member = "in/r.txt", min_rating = 4, core = 5 }
split = { method = "temporal", test = 0.3, validation = 0.25, seed = 9 }
model = { label = "m", plugin = "learner" }
sampler = [{ label = "a", plugin = "uniform" }, { label = "b", plugin = "uniform" }]
train = { epochs = 2, batch_size = 3, positives = "capped", max_positives = 4, negatives = 5, patience = 6 }
eval = { metrics = ["MRR@3", "tail@500"], every = 8, select = "test", cold = "drop" })");
  EXPECT_EQ(result.baseline, "b");
  EXPECT_EQ(result.timeout, 90);
  const auto& [label, dataset, split] = result.data.at(0);
  EXPECT_EQ(std::tie(label, dataset.path, dataset.member, dataset.min_rating, dataset.core),
            std::tuple("mine", sandbox.path("a.txt"), "in/r.txt", 4.0, 5U));
  EXPECT_EQ(std::tie(split.method, split.test, split.validation, split.seed),
            std::tuple(SplitMethod::temporal, 0.3, 0.25, 9U));
  const auto& [model, sampler, train, eval, seed] = result.cells.at(0).run;
  EXPECT_EQ(std::tie(train.epochs, train.batch_size, train.positives, train.max_positives,
                     train.negatives, train.patience, seed),
            std::tuple(2U, 3U, PositivesScheme::capped, 4U, 5U, 6U, 7U));
  EXPECT_EQ(std::tie(eval.every, eval.select, eval.cold), std::tuple(8U, Select::test, Cold::drop));
  EXPECT_THAT(eval.metrics, ElementsAre(Metric{MetricKind::mrr, 3}, Metric{MetricKind::tail, 500}));
  EXPECT_THAT(result.cells[0].params, HasSubstr(R"("path":"a.txt")"));
}

TEST_F(Planning, OrdersCellsByDataThenAsWrittenThenBySeed) {
  const Plan result = plan(R"(
name = "order"
seeds = [5, 2]
dataset = { preset = ["lastfm", "gowalla"] }
model = { plugin = "learner", layers = [2, 1], dim = [8, 4] }
sampler = { plugin = "uniform" })");
  Texts expected;
  for (const char* data : {"lastfm", "gowalla"}) {
    for (const char* rest :
         {"2 8 5", "2 8 2", "2 4 5", "2 4 2", "1 8 5", "1 8 2", "1 4 5", "1 4 2"}) {
      expected.push_back(fmt::format("{} {}", data, rest));
    }
  }
  EXPECT_EQ(each_cell(result,
                      [&](const Cell& cell) {
                        return fmt::format("{} {} {} {}", result.data.at(cell.data).label,
                                           setting_of<int64_t>(cell.run.model, "layers"),
                                           setting_of<int64_t>(cell.run.model, "dim"),
                                           cell.run.seed);
                      }),
            expected);
}

TEST_F(Planning, MultipliesEveryKindOfAxisIntoDistinctCells) {
  const Plan result = plan(R"(
name = "axes"
seeds = [1, 2]
dataset = { plugin = "adjacency", path = ["a.txt", "b.txt"], core = [0, 5] }
split = { seed = [0, 1, 2] }
model = { plugin = "learner", layers = [1, 2] }
sampler = [{ plugin = "uniform" }, { plugin = "popularity", exponent = [0.5, 1] }]
train = { batch_size = [16, 32] })");
  EXPECT_EQ(result.data.size(), 12);
  const Texts cells = each_cell(
      result, [](const Cell& cell) { return cell.params + std::to_string(cell.run.seed); });
  EXPECT_EQ(cells.size(), 12 * 2 * 3 * 2 * 2);
  EXPECT_EQ(std::set(cells.begin(), cells.end()).size(), cells.size());
}

TEST_F(Planning, AListParameterIsNoAxis) {
  const Plan result =
      plan(smallest, {"sampler={plugin=scripted,script=rules.py,weights=[1,0.5,1]}"});
  ASSERT_EQ(result.cells.size(), 1);
  EXPECT_THAT(result.cells[0].params,
              HasSubstr(R"("sampler":{"exact":false,"plugin":"scripted","rule":"scaled",)"
                        R"("script":"rules.py","weights":[1.0,0.5,1.0]})"));
  EXPECT_EQ(setting_of<FileValue>(result.cells[0].run.sampler.value(), "script").path,
            sandbox.path("rules.py"));
}

TEST_F(Planning, AWholeNumberServesAsText) {
  const Plan result = plan(smallest, {"dataset={plugin=adjacency,path=a.txt,member=2024}"});
  EXPECT_EQ(result.data.at(0).dataset.member, "2024");
}

TEST_F(Planning, ProposalsHaveADefaultANameOrATableWithAxes) {
  const Plan result = plan(smallest + R"(
[[sampler]]
plugin = "chooser"
[[sampler]]
plugin = "chooser"
proposal = ["popularity", { plugin = "popularity", exponent = [1, 2] }])");
  ASSERT_EQ(result.cells.size(), 5);
  EXPECT_EQ(proposal_of(result.cells[1]).plugin->name(), "uniform");
  EXPECT_EQ(setting_of<double>(proposal_of(result.cells[2]), "exponent"), 0.75);
  EXPECT_EQ(setting_of<double>(proposal_of(result.cells[3]), "exponent"), 1);
  EXPECT_THAT(result.cells[4].params,
              HasSubstr(R"("proposal":{"exponent":2.0,"plugin":"popularity"})"));
}

TEST_F(Planning, ASamplerMaySetItsNegativesAndModels) {
  const Plan result = plan(smallest + R"(
[[model]]
plugin = "ranker"
[[sampler]]
plugin = "chooser"
models = ["learner"]
negatives = 4
[train]
negatives = [1, 2])");
  EXPECT_THAT(each_cell(result,
                        [](const Cell& cell) {
                          return fmt::format("{} {} {}", cell.model_label, cell.sampler_label,
                                             cell.run.train.negatives);
                        }),
              ElementsAre("learner uniform 1", "learner uniform 2", "learner chooser 4",
                          "ranker uniform 1", "ranker uniform 2"));
}

TEST_F(Planning, ASamplerMayHaveItsOwnDataSetsAndModelSettings) {
  const std::string text = smallest + R"([[sampler]]
plugin = "chooser"
datasets = "gowalla"
model = { dim = [8, 16] }
[[sampler]]
plugin = "chooser"
datasets = ["lastfm"]
model = { layers = 1 })";
  const auto cells = [&](const Texts& overrides) {
    const Plan result = plan(text, overrides);
    return each_cell(result, [&](const Cell& cell) {
      return fmt::format("{} {} {} {}", result.data[cell.data].label, cell.sampler_label,
                         setting_of<int64_t>(cell.run.model, "dim"),
                         setting_of<int64_t>(cell.run.model, "layers"));
    });
  };
  const std::string both = "dataset.preset=[lastfm,gowalla]";
  EXPECT_THAT(cells({both, "model.layers=[2,4]"}),
              ElementsAre("lastfm uniform 64 2", "lastfm chooser 64 1", "lastfm uniform 64 4",
                          "gowalla uniform 64 2", "gowalla chooser 8 2", "gowalla chooser 16 2",
                          "gowalla uniform 64 4", "gowalla chooser 8 4", "gowalla chooser 16 4"));
  EXPECT_THAT(cells({"dataset={preset=lastfm}"}),
              ElementsAre("lastfm uniform 64 3", "lastfm chooser 64 1"));
  EXPECT_THAT(cells({both, "sampler.model.dim=5"}),
              ElementsAre("lastfm uniform 5 3", "lastfm chooser 5 1", "gowalla uniform 5 3",
                          "gowalla chooser 5 3"));
}

TEST_F(Planning, ASamplersDataSetsAndModelSettingsAreChecked) {
  using testing::HasSubstr;
  EXPECT_THAT(refusal(smallest + "model = { dims = 8 }"),
              HasSubstr("x.toml:8: model 'learner' has no key 'dims'; did you mean 'dim'?"));
  EXPECT_THAT(refusal(smallest + "model = { dim = 0 }"), HasSubstr("x.toml:8: 'dim'"));
  EXPECT_THAT(refusal(smallest + "model = { plugin = 'ranker' }"), HasSubstr("no key 'plugin'"));
  EXPECT_THAT(refusal(smallest + "model = 'learner'"), HasSubstr("'model' must be a table"));
  EXPECT_THAT(refusal(smallest + "datasets = 'lastfn'"), HasSubstr("did you mean 'lastfm'?"));
  EXPECT_THAT(refusal(smallest + "datasets = 'lastfm'", {"dataset.preset=[lastfm,gowalla]"}),
              HasSubstr("no [[sampler]] runs with it on 'gowalla'"));
  EXPECT_THAT(refusal(smallest + "[[sampler]]\nplugin = 'uniform'\nmodel = { dim = 64 }"),
              HasSubstr("repeats the label and settings"));
}

TEST_F(Planning, AModelThatDoesNotTrainRunsOnceForEachDataSet) {
  const Plan result =
      plan(smallest, {"model={plugin=[control,learner]}", "seeds=[4,5]", "train.epochs=[1,2]",
                      "sampler.plugin=[uniform,chooser]", "split.seed=[0,1]"});
  ASSERT_EQ(result.cells.size(), 2 * (1 + 8));
  for (const size_t n : {0, 9}) {
    EXPECT_EQ(result.cells[n].data, n / 9);
    EXPECT_EQ(result.cells[n].sampler_label, "none");
    EXPECT_FALSE(result.cells[n].run.sampler);
    EXPECT_EQ(result.cells[n].run.seed, 4);
    EXPECT_THAT(result.cells[n].params, testing::EndsWith(R"("train":{}})"));
  }
}

TEST_F(Planning, SuchModelsNeedNoSamplerAndNoValidation) {
  const Plan result = plan(R"(
name = "controls"
dataset = { preset = "lastfm" }
split = { validation = 0 }
model = { plugin = "control", nearest = [10, 20] })");
  EXPECT_EQ(result.cells.size(), 2);
  EXPECT_EQ(result.baseline, "none");
}

TEST_F(Planning, AnAxisWithNoEffectMakesNoSecondCell) {
  const auto count = [&](const Texts& overrides) { return plan(smallest, overrides).cells.size(); };
  const std::string whole = "dataset={plugin=adjacency,path=a.txt}";
  const std::string given = "dataset={plugin=adjacency,train=a.txt,validation=b.txt,test=c.txt}";
  EXPECT_EQ(count({"train.positives=[by_user,capped]", "train.max_positives=[5,10]"}), 3);
  EXPECT_EQ(count({"train.patience=[5,10]"}), 2);
  EXPECT_EQ(count({"train.patience=[5,10]", "eval.select=last"}), 1);
  EXPECT_EQ(count({"split.test=[0.1,0.2]"}), 1);
  EXPECT_EQ(count({"dataset.core=[0,1,2]"}), 2);
  EXPECT_EQ(count({"split.seed=[1,2]", "split.validation=[0,0.1]", "eval.select=last"}), 3);
  EXPECT_EQ(count({whole, "split.test=[0.1,0.2]"}), 2);
  EXPECT_EQ(count({whole, "split.method=[temporal,global_time]", "split.seed=[1,2]"}), 3);
  EXPECT_EQ(count({whole, "eval.select=last",
                   "split={method=leave_one_out,test=[0.1,0.2],validation=[0,0.1,0.2]}"}),
            2);
  EXPECT_EQ(count({given, "split={method=[random,temporal],validation=[0,0.1],seed=[1,2]}"}), 1);
}

TEST_F(Planning, AFileSavedOnWindowsPlansTheSame) {
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : smallest) saved += letter == '\n' ? " \r\n" : std::string(1, letter);
  EXPECT_EQ(plan(saved).cells.at(0).params, plan(smallest).cells.at(0).params);
}

TEST_F(Planning, EveryShippedExperimentPlans) {
  size_t files = 0;
  for (const auto& file : std::filesystem::directory_iterator(test::source_path("experiments"))) {
    if (file.path().extension() != ".toml") continue;
    EXPECT_FALSE(make_plan(read_experiment(file, {}), test::shipped_plugins()).cells.empty())
        << file;
    ++files;
  }
  EXPECT_GT(files, 0);
}

}  // namespace antipode::host
