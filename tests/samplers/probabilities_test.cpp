// draws_like() holds the other proposals to their probabilities, in static_test and rule_test.
#include <gmock/gmock.h>

#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/samplers/examples.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::test {

TEST(Probabilities, OfDislikesMixWithItsProposals) {
  // The degrees of a to d are 1, 2, 1 and 1. Only u has dislikes: b and c.
  host::Dataset dataset = adjacency_dataset("u a\nv b c d\nw b\n");
  dataset.dislikes.values = {1, 2};
  dataset.dislikes.offsets = {0, 2, 2, 2};
  const host::Configured sampler = configured(
      "dislikes",
      {{"share", {0.2}}, {"proposal", proposal(configured("popularity", {{"exponent", {1.0}}}))}});
  EXPECT_TRUE(draws_like(sampler, dataset, 0, {0, 0.1 + 0.4, 0.1 + 0.2, 0.2}));
  EXPECT_TRUE(draws_like(sampler, dataset, 2, {1, 0, 1, 1}));
}

class LogQ : public testing::Test {
 protected:
  // The items and their weights.
  std::pair<std::vector<Item>, std::vector<float>> draw(const char* proposer, bool log_q,
                                                        int64_t candidates = 5) const {
    host::CheckedSampler sampler(
        configured("softmax", {{"log_q", {log_q}},
                               {"candidates", integer(candidates)},
                               {"proposal", proposal(configured(proposer))}}),
        dataset, 1, model.runtime(), &model.instance());
    const Negatives& drawn = sampler.draw(examples.batch);
    const size_t count = count_negatives(examples.batch, drawn.layout);
    return {{drawn.items, drawn.items + count}, {drawn.weights, drawn.weights + count}};
  }

  host::Dataset dataset = synthetic_dataset(40, 50, 400);
  GcnProbe model{configured("lightgcn", {{"dim", integer(6)}, {"init_std", {1.0}}}), dataset};
  RandomExamples examples{model.graph(), 300, 2};
};

TEST_F(LogQ, DividesEachWeightByTheChanceOfItsCandidate) {
  const Eigen::ArrayXd popularity = dense_pairs(dataset).colwise().sum().array().pow(0.75);
  const Eigen::MatrixXd e = model.embeddings();
  const auto [items, weights] = draw("popularity", true);
  for (size_t row = 0; row < 600; ++row) {
    const auto score = [&](Item item) {
      return e.row(examples.users[row / 2]).dot(e.row(model.graph().node_of(item)));
    };
    Eigen::ArrayXd z(5);
    for (int c = 0; c < 5; ++c)
      z(c) = std::log1p(std::exp(score(items[5 * row + c]) - score(examples.positives[row / 2])));
    Eigen::ArrayXd expected =
        ((z - z.maxCoeff()) / std::sqrt((z - z.mean()).square().mean() / 2)).exp();
    for (int c = 0; c < 5; ++c) expected(c) /= popularity(items[5 * row + c]);
    for (int c = 0; c < 5; ++c)
      ASSERT_NEAR(weights[5 * row + c], expected(c) / expected.sum() / 2, 1e-4);
  }
}

TEST_F(LogQ, ChangesNoBitWithTheUniformProposal) {
  for (const int64_t candidates : {1, 5, 16})
    EXPECT_TRUE(draw("uniform", true, candidates) == draw("uniform", false, candidates));
}

TEST(Probabilities, CheckFindsWrongOnes) {
  const auto checked = [](const std::string& fault) {
    return Sandbox()
        .antipode(
            {"check", test_plugin_folder("kit") / "faulty_sampler.so", "--set", "fault=" + fault})
        .out;
  };
  EXPECT_THAT(checked("none"), testing::ContainsRegex("ok +probabilities sum to 1"));
  EXPECT_THAT(checked("sum"), testing::ContainsRegex("FAIL +probabilities.*user 0 sum to 0\\.9"));
  EXPECT_THAT(checked("swap"), testing::ContainsRegex("FAIL +probabilities.*drew item"));
  EXPECT_THAT(checked("tilt"), testing::ContainsRegex("FAIL +probabilities.*the items up to"));
}

}  // namespace antipode::test
