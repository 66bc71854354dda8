#include <gtest/gtest.h>

#include "host/train/trained_model.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/fixtures/near.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

void expect_golden_step(const GcnProbe& model, const std::string& step) {
  SCOPED_TRACE(step);
  const Eigen::MatrixXd triples = golden(step + "/triples");
  const auto column = [&](int n) {
    return std::vector<uint32_t>(triples.col(n).begin(), triples.col(n).end());
  };
  std::vector<Item> negatives = column(2);
  EXPECT_NEAR(model.loss({column(0), column(1)}, item_negatives(negatives.data(), 1)),
              golden(step + "/loss")(0), 1e-6);
  EXPECT_TRUE(near(model.update(), golden(step + "/gradient"), 1e-7));
  EXPECT_TRUE(near(model.weights(), golden(step + "/weights"), 2e-6));
}

}  // namespace

TEST(LightGcn, MatchesTheReferenceCodeOnEveryInstructionSet) {
  host::RunSpec spec;
  spec.model =
      configured("lightgcn", {{"dim", integer(5)}, {"learning_rate", {0.01}}, {"l2", {0.01}}});
  spec.eval.metrics.clear();
  for (const char* name :
       {"precision@3", "recall@3", "ndcg@3", "precision@5", "recall@5", "ndcg@5"}) {
    spec.eval.metrics.push_back(host::parse_metric(name).value());
  }
  on_each_instruction_set([&] {
    const GcnProbe model(spec.model, golden_dataset());
    model.set_weights(golden("/lightgcn/initial_weights"));
    EXPECT_TRUE(near(model.embeddings(), golden("/lightgcn/initial_embeddings"), 2e-7));
    for (const char* step : {"0", "1", "2"})
      expect_golden_step(model, std::string("/lightgcn/steps/") + step);

    const host::TrainedModel trained(spec, golden_dataset(), model.runtime(),
                                     model.instance().save(Scope::weights));
    for (const User user : {0, 1, 2, 3, 5, 6, 8, 9}) {
      Eigen::MatrixXd listed(1, 5);
      std::ranges::transform(trained.recommend(user, 5), listed.data(),
                             &host::Recommendation::item);
      EXPECT_TRUE(near(listed, golden("/lightgcn/top5/" + std::to_string(user)), 0));
    }
    ASSERT_EQ(trained.scores().size(), 6);
    for (const host::Score& score : trained.scores()) {
      EXPECT_NEAR(score.value, golden("/lightgcn/metrics/" + score.metric)(0), 1e-12)
          << score.metric;
    }
  });
}

TEST(LightGcn, StartsFromNormalWeights) {
  const host::Dataset dataset = synthetic_dataset(300, 300, 3000);
  const Eigen::ArrayXXd weights =
      GcnProbe(configured("lightgcn", {{"init_std", {0.5}}}), dataset).weights();
  EXPECT_NEAR(weights.mean(), 0, 0.01);
  EXPECT_NEAR(weights.square().mean(), 0.25, 0.007);
  EXPECT_NEAR((weights.abs() < 0.5).cast<double>().mean(), 0.6827, 0.01);
}

}  // namespace antipode::test
