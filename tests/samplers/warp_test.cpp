#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/samplers/examples.hpp"

namespace antipode::test {
namespace {

struct PlainWarp {
  // LightFM's loop, for each negative in turn.
  double loss(const Eigen::MatrixXd& embeddings) {
    const auto score = [&](User user, Item item) {
      return embeddings.row(user).dot(embeddings.row(graph.node_of(item)));
    };
    double total = 0;
    skipped = 0;
    for (size_t row = 0; row < candidates.size(); ++row) {
      const User user = batch.users[row / batch.negatives];
      const double positive = score(user, batch.positives[row / batch.negatives]);
      size_t draws = 0;
      double excess = 0;
      while (excess <= 0 && draws < candidates[row].size())
        excess = score(user, candidates[row][draws++]) - positive + margin;
      const double rank = std::floor((graph.items() - 1.0) / static_cast<double>(draws));
      total += std::min(10.0, std::log(std::max(1.0, rank))) * std::max(excess, 0.0);
      skipped += excess <= 0 ? 1 : 0;
    }
    return total / static_cast<double>(candidates.size());
  }

  Graph graph;
  Batch batch;
  std::vector<std::vector<Item>> candidates;
  double margin;
  size_t skipped = 0;
};

void expect_plain_warp(const host::Dataset& dataset, uint32_t negatives, double margin) {
  const GcnProbe model(configured("lightgcn", {{"dim", integer(5)},
                                               {"layers", integer(0)},
                                               {"l2", {0.0}},
                                               {"init_std", {1.0}},
                                               {"loss", loss("hinge", {{"margin", {margin}}})}}),
                       dataset);
  host::CheckedSampler sampler(with_uniform_proposal("warp", {{"margin", {margin}}}), dataset, 1,
                               model.runtime(), &model.instance());
  const RandomExamples examples(model.graph(), 601, negatives);
  PlainWarp plain{model.graph(), examples.batch, uniform_candidates(dataset, examples.batch, 10),
                  margin};
  const Eigen::MatrixXd weights = model.weights();
  EXPECT_NEAR(model.loss(examples.batch, sampler.draw(examples.batch)), plain.loss(weights), 1e-4);
  EXPECT_GT(plain.skipped, 0);
  expect_slopes(
      model.update(), weights, [&](const Eigen::MatrixXd& at) { return plain.loss(at); }, 1e-8);
}

}  // namespace

TEST(Warp, MatchesAPlainImplementationInValueAndGradient) {
  expect_plain_warp(synthetic_dataset(23, 31, 170), 1, 1);
  expect_plain_warp(synthetic_dataset(23, 31, 170), 3, 0.4);
}

TEST(Warp, KeepsItsWeightsBetweenZeroAndTen) {
  expect_plain_warp(adjacency_dataset("u a\nv b c\nw d\nx a d\ny c\nz b d\n"), 2, 0.1);
  std::string many;
  for (int item = 0; item < 40000; ++item)
    many += std::to_string(item % 50) + " " + std::to_string(item) + "\n";
  expect_plain_warp(adjacency_dataset(many), 1, 1);
}

}  // namespace antipode::test
