#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Eigen/Dense>
#include <numbers>
#include <numeric>
#include <random>

#include "host/train/trained_model.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/instruction_sets.hpp"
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
  std::vector<User> users(scores.rows());
  std::iota(users.begin(), users.end(), 0);
  const std::vector<host::Ranking> rankings = trained.recommend(users, scores.cols());
  for (const User user : users) {
    for (const auto& [item, score] : rankings[user]) scores(user, item) = score;
  }
  return scores;
}

const char* const four_users = "u a b\nv a b c\nw a d\nx c\n";

std::vector<host::Dataset> tiny_datasets() {
  std::vector<host::Dataset> datasets;
  for (const char* text :
       {"u a\n", "u a b c\n", "u a\nv a\n", "u a\nv b\n", "u a b\nv b c\n", four_users})
    datasets.push_back(adjacency_dataset(text));
  return datasets;
}

// `count` random items for each user, and a user for each item.
host::Dataset scattered_pairs(uint32_t users, uint32_t items, uint32_t count) {
  std::mt19937 random(1);
  std::string lines;
  for (uint32_t user = 0; user < users; ++user) {
    lines += std::to_string(user);
    for (uint32_t item = user; item < items; item += users) lines += " " + std::to_string(item);
    for (uint32_t n = 0; n < count; ++n) {
      lines += " " + std::to_string(std::min(random() % items, random() % items));
    }
    lines += "\n";
  }
  return adjacency_dataset(lines);
}

void expect_scores(const host::Configured& model, const host::Dataset& dataset,
                   const Eigen::MatrixXd& scores, double tolerance) {
  const Eigen::MatrixXd found = ranked_scores(model, dataset);
  EXPECT_TRUE(near(found, scores - scores.cwiseProduct(dense_pairs(dataset)), tolerance));
  EXPECT_TRUE(near(ranked_scores(model, dataset, 3), found, 0));
}

Eigen::MatrixXd dense_ease(const Eigen::MatrixXd& r, double penalty) {
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(r.cols(), r.cols());
  const Eigen::MatrixXd h = Eigen::MatrixXd(r.transpose() * r + penalty * identity).inverse();
  return -r * h * h.diagonal().cwiseInverse().asDiagonal();
}

struct ChebySettings {
  int64_t order;
  double flatness;
  double degree_power;
  int64_t rank;
  double weight;
};

// The filter's gain at an eigenvalue of P: Lagrange's polynomial through the plateau's points.
double plateau_gain(double value, int64_t order, double flatness) {
  const auto last = static_cast<double>(order);
  const auto node = [&](int j) {
    return std::cos((last - j + 0.5) * std::numbers::pi / (last + 1));
  };
  double gain = 0;
  for (int j = 0; j <= order; ++j) {
    const double y = 2 * j == order ? 0 : std::cos((last - j) * std::numbers::pi / last);
    double term = y < 0 ? (1 + std::pow(-y, flatness)) / 2 : (1 - std::pow(y, flatness)) / 2;
    for (int other = 0; other <= order; ++other) {
      if (other != j) term *= (1 - 2 * value - node(other)) / (node(j) - node(other));
    }
    gain += term;
  }
  return gain;
}

void expect_dense_cheby(const host::Dataset& dataset, const ChebySettings& given) {
  const Eigen::MatrixXd r = dense_pairs(dataset);
  const Eigen::VectorXd degrees = r.colwise().sum();
  const Eigen::MatrixXd q = r.rowwise().sum().cwiseSqrt().cwiseInverse().asDiagonal() * r *
                            degrees.cwiseSqrt().cwiseInverse().asDiagonal();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(Eigen::MatrixXd(q.transpose() * q));
  Eigen::VectorXd gains(r.cols());
  for (Eigen::Index n = 0; n < r.cols(); ++n) {
    const double value = solver.eigenvalues()[n];
    const bool passes = n >= r.cols() - given.rank && value > 1e-9;
    gains[n] = plateau_gain(value, given.order, given.flatness) + (passes ? given.weight : 0);
  }
  const Eigen::VectorXd powers = degrees.array().pow(given.degree_power);
  const Eigen::MatrixXd filter =
      solver.eigenvectors() * gains.asDiagonal() * solver.eigenvectors().transpose();
  expect_scores(configured("cheby_cf", {{"order", integer(given.order)},
                                        {"flatness", {given.flatness}},
                                        {"degree_power", {given.degree_power}},
                                        {"rank", integer(given.rank)},
                                        {"weight", {given.weight}}}),
                dataset, r * powers.cwiseInverse().asDiagonal() * filter * powers.asDiagonal(),
                given.weight == 0 ? 1e-5 : 2e-4);
}

// By node.
Eigen::MatrixXd fitted_embeddings(const host::Configured& model, const host::Dataset& dataset,
                                  uint64_t seed = 1) {
  host::RunSpec spec;
  spec.model = model;
  spec.seed = seed;
  const host::Runtime runtime(1);
  const std::vector<float> values = host::TrainedModel(spec, dataset, runtime, "").embeddings();
  const size_t nodes = dataset.graph().nodes();
  return map_rows(values.data(), nodes, values.size() / nodes).cast<double>();
}

// The embeddings of r's rows that minimise the objective of iALS, given those of its columns.
Eigen::MatrixXd least_squares(const Eigen::MatrixXd& r, const Eigen::MatrixXd& others,
                              double unobserved_weight, double penalty) {
  Eigen::MatrixXd solved(r.rows(), others.cols());
  for (Eigen::Index row = 0; row < r.rows(); ++row) {
    const Eigen::VectorXd weights = r.row(row).array() + unobserved_weight;
    Eigen::MatrixXd system = others.transpose() * weights.asDiagonal() * others;
    system.diagonal().array() += penalty * weights.sum();
    solved.row(row) = r.row(row) * others * system.inverse();
  }
  return solved;
}

void expect_dense_sweeps(const host::Dataset& dataset, int64_t dim, double unobserved_weight,
                         double penalty) {
  const auto after = [&](int64_t sweeps) {
    return configured("ials", {{"dim", integer(dim)},
                               {"unobserved_weight", {unobserved_weight}},
                               {"l2", {penalty}},
                               {"sweeps", integer(sweeps)}});
  };
  const Eigen::MatrixXd r = dense_pairs(dataset);
  Eigen::MatrixXd items = fitted_embeddings(after(1), dataset).bottomRows(r.cols());
  ASSERT_EQ(items.cols(), dim);
  ASSERT_GT(items.norm(), 0.01);
  Eigen::MatrixXd users;
  for (int sweep = 1; sweep < 4; ++sweep) {
    users = least_squares(r, items, unobserved_weight, penalty);
    items = least_squares(r.transpose(), users, unobserved_weight, penalty);
  }
  expect_scores(after(4), dataset, users * items.transpose(), 1e-4);
}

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

TEST(ChebyCf, MatchesDenseAlgebra) {
  const host::Dataset dataset = scattered_pairs(150, 170, 6);
  on_each_instruction_set([&] { expect_dense_cheby(dataset, {8, 1.5, 0.4, 12, 0.2}); });
  expect_dense_cheby(dataset, {1, 1, 0, 12, 0});
  expect_dense_cheby(dataset, {4, 0.05, 1, 12, 0});
  expect_dense_cheby(dataset, {25, 6, 0.3, 12, 0});
}

TEST(ChebyCf, TakesARankAboveThatOfTheData) {
  expect_dense_cheby(scattered_pairs(20, 300, 30), {8, 1.5, 0.3, 40, 0.5});
  for (const host::Dataset& dataset : tiny_datasets())
    expect_dense_cheby(dataset, {8, 1.5, 0.3, 2048, 0.5});
}

TEST(Ease, MatchesDenseAlgebraWhicheverSideIsSmaller) {
  // The smaller side fills three tiles and part of a fourth, or exactly one.
  for (const auto& [users, items] : {std::pair{900, 870}, {870, 900}, {288, 288}, {288, 400}}) {
    SCOPED_TRACE(std::to_string(users) + " users and " + std::to_string(items) + " items");
    const host::Dataset dataset = scattered_pairs(users, items, 12);
    const Eigen::MatrixXd scores = dense_ease(dense_pairs(dataset), 5);
    on_each_instruction_set([&] {
      expect_scores(configured("ease", {{"l2", {5.0}}}), dataset, scores, 1e-5);
    });
  }
}

TEST(Ease, MatchesDenseAlgebraWithAWeakOrAHugePenalty) {
  std::vector<host::Dataset> datasets = tiny_datasets();
  datasets.push_back(scattered_pairs(300, 310, 60));
  datasets.push_back(scattered_pairs(310, 300, 60));
  for (const host::Dataset& dataset : datasets) {
    for (const auto& [penalty, tolerance] : {std::pair{0.1, 5e-3}, {1e9, 1e-11}}) {
      expect_scores(configured("ease", {{"l2", {penalty}}}), dataset,
                    dense_ease(dense_pairs(dataset), penalty), tolerance);
    }
  }
}

TEST(Ease, RefusesAPenaltyThatRoundingLoses) {
  // Two items share all of many users, so only the penalty tells them apart.
  std::string lines;
  for (int user = 0; user < 1 << 16; ++user) lines += std::to_string(user) + " a b\n";
  const host::Dataset dataset = adjacency_dataset(lines);
  EXPECT_THAT(
      [&] {
        ranked_scores(configured("ease", {{"l2", {0.001}}}), dataset);
      },
      testing::ThrowsMessage<std::exception>(testing::HasSubstr("l2 is too small")));
}

TEST(Ials, MatchesDenseAlgebra) {
  // The items' degrees lie on both sides of each dim, so both forms of the system are solved.
  const host::Dataset dataset = scattered_pairs(140, 150, 20);
  on_each_instruction_set([&] { expect_dense_sweeps(dataset, 21, 0.1, 0.01); });
  expect_dense_sweeps(dataset, 3, 0, 0.05);
  expect_dense_sweeps(dataset, 32, 1, 0.001);
}

TEST(Ials, TakesMoreDimensionsThanTheDataHas) {
  for (const host::Dataset& dataset : tiny_datasets()) expect_dense_sweeps(dataset, 40, 0.1, 0.01);
}

TEST(Ials, DependsOnNoSeed) {
  const host::Dataset dataset = scattered_pairs(30, 40, 5);
  EXPECT_TRUE(near(fitted_embeddings(configured("ials"), dataset, 1),
                   fitted_embeddings(configured("ials"), dataset, 2), 0));
}

TEST(Untrained, LongWorkStopsWhenCancelled) {
  const host::Dataset dataset = scattered_pairs(600, 700, 5);
  const Graph graph = dataset.graph();
  for (const auto& [name, activity] : {std::pair{"ease", "inverting"},
                                       {"ials", "sweep"},
                                       {"cheby_cf", "finding singular vectors"}}) {
    host::Runtime runtime(2);
    runtime.progress = [stop = activity](std::string_view now, uint64_t, uint64_t) {
      return now != stop;
    };
    EXPECT_THROW(host::Instance(configured(name), runtime, {1, &graph.abi()}), host::Cancelled)
        << name;
  }
}

}  // namespace antipode::test
