#include <gmock/gmock.h>

#include "host/eval/diverged.hpp"
#include "host/system/input_error.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/train/scripted_model.hpp"

namespace antipode::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

std::vector<double> test_scores(const host::RunSpec& spec, const host::Dataset& dataset) {
  std::vector<double> values;
  for (const host::Score& score : finish(spec, dataset).results) {
    if (score.split == "test") values.push_back(score.value);
  }
  return values;
}

// User u's list is 1, 2, 3, ... 8.
std::vector<double> scores_for(const std::string& test_items,
                               const std::vector<const char*>& metrics) {
  return test_scores(scripted_run(metrics),
                     adjacency_dataset("u 9\nv 1 2 3 4 5 6 7 8\n", "u " + test_items + "\n"));
}

auto about(double value) { return DoubleNear(value, 5e-5); }

}  // namespace

TEST(Metrics, NdcgIsIdealOverTheHeldOutItems) {
  EXPECT_THAT(scores_for("1 7 8", {"ndcg@3"}), ElementsAre(about(0.4693)));
  EXPECT_THAT(scores_for("1 3 8", {"ndcg@3"}), ElementsAre(about(0.7039)));
  EXPECT_THAT(scores_for("2", {"ndcg@3"}), ElementsAre(about(0.6309)));
}

TEST(Metrics, RecallIsOverAllHeldOutItems) {
  EXPECT_THAT(scores_for("1 2 5 6", {"recall@2", "precision@2", "ndcg@2"}), ElementsAre(0.5, 1, 1));
}

TEST(Metrics, HitMrrAndMap) {
  EXPECT_THAT(scores_for("2 5 8", {"hit@1", "hit@2", "mrr@1", "mrr@5", "map@5", "map@2"}),
              ElementsAre(0, 1, 0, 0.5, about((1 / 2. + 2 / 5.) / 3), 0.25));
}

TEST(Metrics, CoveragePopularityAndTailDescribeTheLists) {
  // Degrees: a 3, b 2, c d e 1; the head is a. The lists: u gets b c, and x gets a c.
  const host::Dataset dataset = adjacency_dataset("u a\nv a b c d\nw a e\nx b\n", "u e\nx e\n");
  EXPECT_THAT(
      test_scores(scripted_run({"coverage@2", "popularity@2", "tail@2", "tail@1"}), dataset),
      ElementsAre(0.6, 1.75, 0.75, 0.5));
}

TEST(Metrics, NamesAreParsedStrictly) {
  EXPECT_EQ(host::parse_metric("NDCG@20").value().name(), "ndcg@20");
  for (const char* wrong :
       {"ndcg", "ndcg@", "ndcg@0", "ndcg@-1", "ndcg@1.5", "auc@5", "@5", "hit@99999999999"}) {
    EXPECT_FALSE(host::parse_metric(wrong)) << wrong;
  }
}

TEST(Evaluation, TiesFallByItemNumber) {
  const host::RunSpec spec = scripted_run();
  ScriptedModel::script() = {};
  EXPECT_THAT(test_scores(spec, adjacency_dataset("u a\nv b c d\n", "u b\n")), ElementsAre(1));
  EXPECT_THAT(test_scores(spec, adjacency_dataset("u a\nv b c d\n", "u d\n")), ElementsAre(0));
}

TEST(Evaluation, ANanScoreOrLossIsDivergence) {
  const host::Dataset dataset = adjacency_dataset("u a\nv b c d\n", "u b\n");
  const host::RunSpec spec = scripted_run();
  ScriptedModel::script() = {
      .score = [](User, Item item, uint64_t) { return item == 3 ? NAN : 0; }};
  EXPECT_THROW(finish(spec, dataset), host::Diverged);
  ScriptedModel::script() = {.loss = NAN};
  EXPECT_THROW(finish(spec, dataset), host::Diverged);
}

TEST(Evaluation, TestingMasksTrainingAndValidationItems) {
  const auto results = by_name(
      finish(scripted_run(), adjacency_dataset("u a\nv b c d\n", "u c\n", "u b\n")).results);
  EXPECT_EQ(results.at("test recall@1"), 1);
  EXPECT_EQ(results.at("validation recall@1"), 1);
}

TEST(Evaluation, ValidatingDoesNotMaskTestItems) {
  const auto results = by_name(
      finish(scripted_run(), adjacency_dataset("u a\nv b c d\n", "u b\n", "u c\n")).results);
  EXPECT_EQ(results.at("validation recall@1"), 0);
}

TEST(Evaluation, KMayExceedTheCatalogue) {
  EXPECT_THAT(test_scores(scripted_run({"recall@20", "precision@20", "recall@4000000000"}),
                          adjacency_dataset("u a b\nv c d\n", "u c\n")),
              ElementsAre(1, 0.05, 1));
}

TEST(Evaluation, ColdPairsMissOrAreDropped) {
  const host::Dataset dataset = adjacency_dataset("u a\nv b\n", "u b z\nw a\n");
  EXPECT_EQ(dataset.test.cold_users, 1);
  EXPECT_EQ(dataset.test.cold_pairs(), 2);
  host::RunSpec spec = scripted_run();
  EXPECT_THAT(test_scores(spec, dataset), ElementsAre(0.25));
  spec.eval.cold = host::Cold::drop;
  EXPECT_THAT(test_scores(spec, dataset), ElementsAre(1));
}

TEST(Evaluation, GroupsSplitUsersByActivityAndItemsByPopularity) {
  // The head is a. At K = 1, u finds b of {b, e}, v finds a of {a}, and w misses e behind d.
  const host::Dataset dataset = adjacency_dataset("u a\nv d e\nw a b c\n", "u b e\nv a\nw e\n");
  std::map<std::string, std::pair<double, uint64_t>> groups;
  for (const host::GroupScore& score : finish(scripted_run(), dataset).groups) {
    groups[score.group] = {score.value, score.users};
  }
  EXPECT_EQ(groups, (decltype(groups){{"low", {0.5, 1}},
                                      {"middle", {1, 1}},
                                      {"high", {0, 1}},
                                      {"head", {1, 1}},
                                      {"tail", {0.25, 2}}}));
}

class EpochChoice : public testing::Test {
 protected:
  // The validation items are 10 to 19 and the test items 20 to 29. A script puts so many of each
  // into the top ten.
  EpochChoice() {
    ScriptedModel::script().score = [](User, Item index, uint64_t steps) {
      constexpr std::array validation_hits{0U, 1U, 3U, 2U, 3U, 1U};
      constexpr std::array test_hits{0U, 1U, 2U, 4U, 3U, 1U};
      if (index >= 20) return 1.0F;
      return index % 10 < (index < 10 ? validation_hits : test_hits).at(steps) ? 2.0F : 0.0F;
    };
    spec.train.epochs = 5;
  }

  static std::string items(int first, int end) {
    std::string list;
    for (int item = first; item < end; ++item) list += " " + std::to_string(item);
    return list + "\n";
  }

  // The chosen epoch, the last epoch, and the reported test recall.
  std::tuple<uint32_t, uint32_t, double> choose(host::Select select, uint32_t patience) {
    spec.eval.select = select;
    spec.train.patience = patience;
    const host::Outcome outcome = finish(spec, dataset);
    return {outcome.best_epoch, outcome.epochs, by_name(outcome.results).at("test recall@10")};
  }

  host::Dataset dataset =
      adjacency_dataset("u 99\nv" + items(10, 50), "u" + items(20, 30), "u" + items(10, 20));
  host::RunSpec spec = scripted_run({"recall@10"});
};

TEST_F(EpochChoice, ReportsTheTestScoreOfTheFirstBestValidationEpoch) {
  EXPECT_EQ(choose(host::Select::validation, 0), std::tuple(2, 5, 0.2));
  EXPECT_EQ(choose(host::Select::validation, 1), std::tuple(2, 3, 0.2));
  EXPECT_EQ(choose(host::Select::validation, 2), std::tuple(2, 4, 0.2));
}

TEST_F(EpochChoice, OtherModes) {
  EXPECT_EQ(choose(host::Select::test, 1), std::tuple(3, 4, 0.4));
  EXPECT_EQ(choose(host::Select::last, 1), std::tuple(5, 5, 0.1));
}

TEST_F(EpochChoice, TheLastEpochIsAlwaysEvaluated) {
  spec.eval.every = 3;
  std::vector<uint32_t> epochs;
  for (const host::CurvePoint& point : finish(spec, dataset).curve) epochs.push_back(point.epoch);
  EXPECT_THAT(epochs, ElementsAre(3, 5));
}

TEST_F(EpochChoice, NeedsPairsToChooseOn) {
  dataset = adjacency_dataset("u a\nv b\n", "u b\n");
  EXPECT_THROW(choose(host::Select::validation, 0), host::InputError);
}

}  // namespace antipode::test
