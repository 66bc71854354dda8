#include <gtest/gtest.h>

#include <Eigen/Eigenvalues>

#include "host/train/trained_model.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/near.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

// Zero for the pairs that are never ranked.
Eigen::MatrixXd ranked_scores(const host::Configured& model, const host::Dataset& dataset,
                              uint32_t threads = 1) {
  host::RunSpec spec;
  spec.model = model;
  const host::Runtime runtime(threads);
  const host::TrainedModel trained(spec, dataset, runtime, "");
  Eigen::MatrixXd scores = 0 * dense_pairs(dataset);
  for (User user = 0; user < scores.rows(); ++user) {
    for (const auto& [item, score] : trained.recommend(user, scores.cols()))
      scores(user, item) = score;
  }
  return scores;
}

const char* const four_users = "u a b\nv a b c\nw a d\nx c\n";

}  // namespace

TEST(MostPopular, ScoresByDegree) {
  const Eigen::MatrixXd expected{{0, 0, 2, 1}, {0, 0, 0, 1}, {0, 2, 2, 0}, {3, 2, 0, 1}};
  EXPECT_TRUE(
      near(ranked_scores(configured("most_popular"), adjacency_dataset(four_users)), expected, 0));
}

TEST(ItemKnn, SumsTheCosinesOfTheNearest) {
  const double ab = 2 / std::sqrt(6);
  const double ac = 1 / std::sqrt(6);
  const double ad = 1 / std::sqrt(3);
  const double bc = 0.5;
  const host::Dataset dataset = adjacency_dataset(four_users);
  const Eigen::MatrixXd all{{0, 0, ac + bc, ad}, {0, 0, 0, ad}, {0, ab, ac, 0}, {ac, bc, 0, 0}};
  EXPECT_TRUE(near(ranked_scores(configured("item_knn"), dataset), all, 1e-6));
  const Eigen::MatrixXd nearest{{0, 0, 0, 0}, {0, 0, 0, 0}, {0, ab, 0, 0}, {0, bc, 0, 0}};
  EXPECT_TRUE(near(ranked_scores(configured("item_knn", {{"neighbours", integer(1)}}), dataset),
                   nearest, 1e-6));
}

TEST(GraphFilter, MatchesDenseAlgebra) {
  // Three copies of one graph, so that every singular value repeats.
  const host::Dataset part = synthetic_dataset(25, 45, 260);
  std::string copies;
  for (const std::string copy : {"a", "b", "c"}) {
    for (User user = 0; user < part.train.size(); ++user) {
      copies += copy + std::to_string(user);
      for (const Item item : part.train[user])
        copies.append(" " + copy).append(std::to_string(item));
      copies += "\n";
    }
  }
  const host::Dataset dataset = adjacency_dataset(copies);
  const Eigen::MatrixXd r = dense_pairs(dataset);
  const Eigen::VectorXd item_roots = r.colwise().sum().cwiseSqrt();
  const Eigen::VectorXd user_roots = r.rowwise().sum().cwiseSqrt();
  const Eigen::MatrixXd q =
      user_roots.cwiseInverse().asDiagonal() * r * item_roots.cwiseInverse().asDiagonal();
  const Eigen::MatrixXd linear = q.transpose() * q;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(linear);
  for (const int64_t rank : {12, 30, 256}) {
    const Eigen::MatrixXd v = solver.eigenvectors().rightCols(std::min(rank, r.cols()));
    const Eigen::MatrixXd ideal =
        item_roots.cwiseInverse().asDiagonal() * v * v.transpose() * item_roots.asDiagonal();
    const Eigen::MatrixXd scores = r * (linear + 0.3 * ideal);
    const host::Configured model = configured("gf_cf", {{"rank", integer(rank)}});
    const Eigen::MatrixXd found = ranked_scores(model, dataset);
    EXPECT_TRUE(near(found, scores - scores.cwiseProduct(r), 5e-4)) << rank;
    EXPECT_TRUE(near(ranked_scores(model, dataset, 3), found, 0)) << rank;
  }
}

}  // namespace antipode::test
