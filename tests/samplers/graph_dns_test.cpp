// graph_dns against its definition in dense algebra.
#include <gtest/gtest.h>

#include <Eigen/Dense>

#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/samplers/draws.hpp"

namespace antipode::test {
namespace {

float scattered_score(User user, Item item) {
  return static_cast<float>((user * 31 + item * 17) % 23) / 8;
}

struct ScatteredModel {
  static About about() { return {"scattered", "For tests"}; }
  explicit ScatteredModel(const Setup& /*setup*/) {}
  static Shape shape() { return {1, 0}; }
  static void gather(int32_t /*layer*/, std::span<const Node> /*nodes*/, MatrixMap rows) {
    rows.setZero();
  }
  static void score(int32_t /*layer*/, std::span<const User> users, std::span<const Item> items,
                    MatrixMap scores) {
    for (size_t n = 0; n < items.size(); ++n) {
      scores.data()[n] = scattered_score(users[n / scores.cols()], items[n]);
    }
  }
};

// Proposes each user's candidates in order, over and over.
class EachCandidate {
 public:
  static About about() { return {"each_candidate", "For tests"}; }
  explicit EachCandidate(const Setup& setup) : graph_(setup.graph()) {}
  void draw(const Batch& batch, const Negatives& negatives) const {
    for (uint32_t n = 0; n < batch.size() * batch.negatives; ++n) {
      const User user = batch.users[n / batch.negatives];
      negatives.items[n] = graph_.candidate(user, n % batch.negatives % graph_.candidates(user));
    }
  }

 private:
  Graph graph_;
};

Eigen::MatrixXd dense_suspicions(const host::Dataset& dataset, double ridge, size_t suspects) {
  const Eigen::MatrixXd pairs = dense_pairs(dataset);
  const Eigen::MatrixXd shared =
      pairs.transpose() * pairs.rowwise().sum().cwiseInverse().asDiagonal() * pairs;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> spectrum(shared);
  const Eigen::ArrayXd values = spectrum.eigenvalues();
  const Eigen::VectorXd gains = values / (values + ridge * values.maxCoeff());
  const Eigen::MatrixXd predicted =
      pairs * spectrum.eigenvectors() * gains.asDiagonal() * spectrum.eigenvectors().transpose();
  Eigen::MatrixXd suspicions = (pairs.array() > 0).select(0, predicted.cwiseMax(0));
  for (auto row : suspicions.rowwise()) {
    Eigen::VectorXd order = row;
    std::sort(order.begin(), order.end(), std::greater());
    row = (row.array() >= order(suspects - 1)).select(row / order.head(10).mean(), 0);
  }
  return suspicions;
}

}  // namespace

TEST(GraphDns, TakesTheBestScoreAfterTheRidgeFiltersDiscount) {
  const host::Dataset dataset = synthetic_dataset(37, 53, 600);
  const Graph graph = dataset.graph();
  const UncachedRuntime runtime;
  const host::Instance model(own_model<ScatteredModel>(), runtime, {1, &graph.abi()});
  constexpr uint32_t candidates = 3;
  constexpr uint32_t negatives = 17;
  for (const auto& [ridge, suspects] : {std::pair{0.05, 50}, {0.005, 4}, {2.0, 12}}) {
    const Eigen::MatrixXd suspicions = dense_suspicions(dataset, ridge, suspects);
    host::CheckedSampler sampler(
        configured("graph_dns", {{"candidates", integer(candidates)},
                                 {"proposal", proposal(own_sampler<EachCandidate>())},
                                 {"ridge", {ridge}},
                                 {"suspects", integer(suspects)},
                                 {"discount", {2.0}}}),
        dataset, 1, runtime, &model);
    for (User user = 0; user < graph.users(); ++user) {
      const auto worth = [&](Item item) {
        return scattered_score(user, item) - 2 * suspicions(user, item);
      };
      const Item* chosen =
          sampler.draw({{&user, 1}, graph.items_of(user).first(1), negatives}).items;
      for (uint32_t n = 0; n < negatives * candidates; ++n) {
        const Item other = graph.candidate(user, n % graph.candidates(user));
        ASSERT_GE(worth(chosen[n / candidates]), worth(other) - 0.01) << ridge << " " << user;
      }
    }
  }
}

}  // namespace antipode::test
