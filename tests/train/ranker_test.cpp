#include <gtest/gtest.h>

#include "host/eval/ranker.hpp"
#include "host/system/random.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/instruction_sets.hpp"

namespace antipode::test {
namespace {

// Small whole numbers, so that scores are exact and often tie. Lengths vary, so that pruning acts.
Matrix planted_embeddings;

struct Embedded {
  static About about() { return {"embedded", "For tests"}; }
  explicit Embedded(const Setup& /*setup*/) {}
  static Shape shape() { return {static_cast<uint32_t>(planted_embeddings.cols()), 0}; }
  static void gather(int32_t /*layer*/, std::span<const Node> nodes, MatrixMap rows) {
    for (size_t n = 0; n < nodes.size(); ++n) rows.row(n) = planted_embeddings.row(nodes[n]);
  }
};

host::Ranking by_sorting(const Graph& graph, User user, size_t depth) {
  std::vector<std::pair<float, Item>> all;
  for (Item item = 0; item < graph.items(); ++item) {
    if (graph.has(user, item)) continue;
    all.emplace_back(-planted_embeddings.row(user).dot(planted_embeddings.row(graph.node_of(item))),
                     item);
  }
  std::ranges::sort(all);
  host::Ranking ranking;
  for (size_t n = 0; n < std::min(depth, all.size()); ++n)
    ranking.push_back({all[n].second, -all[n].first});
  return ranking;
}

struct SelfRanking {
  static About about() {
    return {"self_ranking", "For tests", {Parameter::boolean("repeats", false, "A fault")}};
  }
  explicit SelfRanking(const Setup& setup)
      : graph(setup.graph()), repeats(setup.boolean("repeats")) {}
  void top_k(std::span<const User> users, std::span<Item> items, MatrixMap scores) const {
    for (size_t n = 0; n < users.size(); ++n) {
      size_t at = n * scores.cols();
      for (const auto& [item, score] : by_sorting(graph, users[n], scores.cols())) {
        items[at] = repeats && at == 1 ? items[0] : item;
        scores.data()[at++] = score;
      }
    }
  }
  Graph graph;
  bool repeats;
};

class Rankers : public testing::Test {
 protected:
  void plant(size_t dim) const {
    Random random = host::random_stream(dim, "test").at(0);
    planted_embeddings.resize(graph.nodes(), dim);
    for (auto row : planted_embeddings.rowwise()) {
      const auto scale = static_cast<float>(random.below(1 + random.below(30)));
      for (float& value : row) value = scale * (static_cast<float>(random.below(5)) - 2);
    }
  }

  void expect_sorted_order(const host::Configured& configured) const {
    std::vector<User> users;
    std::vector<uint32_t> depths;
    for (User user = 0; user < graph.users(); ++user) {
      users.push_back(user);
      depths.push_back(std::array{1U, 10U, 64U, 65U, 200U, graph.items()}[user % 6]);
    }
    const host::Instance model(configured, runtime, {1, &graph.abi()});
    const auto rankings = host::make_ranker(model, graph, runtime.pool)->rank(users, depths);
    for (const User user : users) {
      ASSERT_TRUE(
          std::ranges::equal(rankings[user], by_sorting(graph, user, depths[user]),
                             [](auto a, auto b) { return a.item == b.item && a.score == b.score; }))
          << user;
    }
  }

  host::Dataset dataset = synthetic_dataset(101, 1300, 5000);
  Graph graph = dataset.graph();
  host::Runtime runtime{2};
};

TEST_F(Rankers, PruningLosesNothingOnAnyInstructionSet) {
  for (const size_t dim : {1, 3, 37}) {
    plant(dim);
    on_each_instruction_set([&] { expect_sorted_order(own_model<Embedded>()); });
  }
}

TEST_F(Rankers, AnEmbeddingThatIsNotFiniteIsDivergence) {
  for (const Node node : {Node{0}, graph.nodes() - 1}) {
    plant(3);
    planted_embeddings(node, 1) = NAN;
    EXPECT_THROW(expect_sorted_order(own_model<Embedded>()), host::Diverged);
  }
}

struct Declining : Embedded {
  using Embedded::Embedded;
  static bool offers_top_k() noexcept { return false; }
  static void top_k(std::span<const User> /*users*/, std::span<Item> /*items*/,
                    const MatrixMap& /*scores*/) {}
};

TEST_F(Rankers, AnInstanceMayLeaveRankingToTheHost) {
  plant(3);
  expect_sorted_order(own_model<Declining>());
}

TEST_F(Rankers, AModelMayRankForItselfAndIsChecked) {
  plant(3);
  expect_sorted_order(own_model<SelfRanking>());
  const host::Instance model(own_model<SelfRanking>({{"repeats", {true}}}), runtime,
                             {1, &graph.abi()});
  EXPECT_THROW(host::make_ranker(model, graph, runtime.pool)->rank(std::array{0U}, std::array{2U}),
               host::PluginError);
}

}  // namespace
}  // namespace antipode::test
