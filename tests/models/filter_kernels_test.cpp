#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <optional>

#include "antipode/kernels/best_unseen.hpp"
#include "antipode/kernels/cholesky.hpp"
#include "antipode/kernels/graph_filter.hpp"
#include "host/plugins/instance.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/fixtures/near.hpp"

namespace antipode::test {
namespace {

// Lends a test the host's services, as a plugin gets them.
struct HostBorrower {
  static About about() { return {"host_borrower", "For tests"}; }
  explicit HostBorrower(const Setup& setup) { host = setup.host(); }
  static void score_all(std::span<const User> /*users*/, float* /*scores*/) {}

  static inline std::optional<Host> host;  // of the latest instance
};

void expect_best_unseen(const Graph& graph, const kernels::AddScores& add_scores) {
  using List = std::vector<std::pair<float, Item>>;  // minus the score, so that it sorts best first
  const host::Runtime runtime(3);
  const host::Instance borrower(own_model<HostBorrower>(), runtime, {1, &graph.abi()});
  const Host host = HostBorrower::host.value();
  for (const size_t count : {0, 1, 7, 200, 5000}) {
    std::vector<List> lists(graph.users());
    kernels::for_best_unseen(graph, count, host, add_scores, [&](User user, auto best) {
      for (const auto& [item, score] : best) lists[user].emplace_back(-score, item);
    });
    for (User user = 0; user < graph.users(); ++user) {
      std::vector<float> scores(graph.items());
      add_scores({&user, 1}, map_rows(scores.data(), 1, scores.size()));
      List expected;
      for (Item item = 0; item < graph.items(); ++item) {
        if (!graph.has(user, item)) expected.emplace_back(-scores[item], item);
      }
      std::ranges::sort(expected);
      expected.resize(std::min(count, expected.size()));
      ASSERT_EQ(lists[user], expected) << count << " for user " << user;
    }
  }
}

}  // namespace

TEST(BestUnseen, MatchesASortOfTheFiltersScores) {
  const host::Dataset dataset = synthetic_dataset(101, 1500, 6000);
  const Graph graph = dataset.graph();
  const kernels::SortedGraph sorted(graph);
  const auto filter =
      kernels::GraphFilter::chebyshev(graph, sorted, kernels::plateau_coefficients(8, 1.5), 0.4);
  expect_best_unseen(graph,
                     [&](auto users, MatrixMap scores) { filter.add_scores(users, scores); });
}

TEST(BestUnseen, BreaksTiesByItemNumber) {
  const host::Dataset dataset = synthetic_dataset(101, 1500, 6000);
  expect_best_unseen(dataset.graph(), [](std::span<const User> users, MatrixMap scores) {
    for (size_t n = 0; n < users.size(); ++n) {
      for (Item item = 0; item < scores.cols(); ++item) {
        scores(n, item) -= static_cast<float>((users[n] + item) % 3);
      }
    }
  });
}

TEST(Cholesky, MatchesDenseAlgebra) {
  on_each_instruction_set([] {
    for (const auto& [size, width] : {std::pair{1, 16}, {7, 16}, {8, 16}, {16, 32}, {37, 80}}) {
      const Eigen::MatrixXd root = Eigen::MatrixXd::Random(size, size);
      Eigen::MatrixXd expected = Eigen::MatrixXd::Random(size, width);
      expected.leftCols(size) = root * root.transpose() + Eigen::MatrixXd::Identity(size, size);
      Matrix rows = expected.cast<float>();
      ASSERT_TRUE(kernels::cholesky(rows.data(), size, width));
      rows.leftCols(size).triangularView<Eigen::StrictlyLower>().setZero();
      const Eigen::LLT<Eigen::MatrixXd> factors(expected.leftCols(size));
      factors.matrixL().solveInPlace(expected);
      EXPECT_TRUE(near(rows.cast<double>(), expected, 1e-5)) << size;
    }
  });
}

TEST(Cholesky, ReportsAMatrixThatIsNotPositiveDefinite) {
  Matrix rows = Matrix::Ones(2, 16);
  EXPECT_FALSE(kernels::cholesky(rows.data(), 2, 16));
}

}  // namespace antipode::test
