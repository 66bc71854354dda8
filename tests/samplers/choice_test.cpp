// The samplers that look at the model, worked by hand.
#include <gmock/gmock.h>

#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/samplers/draws.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

// Two layers of two dimensions. The user is (1, 0) in both, so an item's score is the mean of its
// first coordinates: 1 for the positive a, and 2, 0.5, -1 and 0 for b to e.
class TabledModel {
 public:
  static constexpr bool takes_weighted_negatives = true;
  static constexpr bool takes_shared_negatives = true;
  static About about() { return {"tabled", "For tests"}; }
  explicit TabledModel(const Setup& /*setup*/) {}

  static Shape shape() { return {2, 1}; }
  static void gather(int32_t layer, std::span<const Node> nodes, MatrixMap rows) {
    for (size_t n = 0; n < nodes.size(); ++n) rows.row(n) = vector_of(nodes[n], layer);
  }
  static void score(int32_t layer, std::span<const User> /*users*/, std::span<const Item> items,
                    MatrixMap scores) {
    std::ranges::transform(items, scores.data(),
                           [&](Item item) { return vector_of(2 + item, layer)(0); });
  }
  static void add_gradient(int32_t /*layer*/, std::span<const Node> /*nodes*/,
                           const ConstMatrixMap& /*rows*/) {}

 private:
  static Eigen::RowVector2f vector_of(Node node, int32_t layer) {
    static const Matrix table{{1, 0, 1, 0},  {0, 0, 0, 0},   {1, 1, 1, 1}, {3, 5, 1, 2},
                              {-1, 0, 2, 4}, {-1, 7, -1, 7}, {0, 0, 0, 0}};
    if (layer == final_layer) return (vector_of(node, 0) + vector_of(node, 1)) / 2;
    return table.row(node).segment(2 * layer, 2);
  }
};

// Proposes e, d, c, b, over and over.
class InTurn {
 public:
  static About about() { return {"in_turn", "For tests"}; }
  explicit InTurn(const Setup& /*setup*/) {}
  static void draw(const Batch& batch, const Negatives& negatives) {
    for (size_t n = 0; n < batch.size() * batch.negatives; ++n) negatives.items[n] = 4 - n % 4;
  }
};

class Choice : public testing::Test {
 protected:
  const Negatives& draw(const char* name, Settings settings, size_t examples = 1,
                        uint32_t negatives = 1) {
    settings.try_emplace("candidates", integer(4));
    settings.try_emplace("proposal", proposal(own_sampler<InTurn>()));
    sampler.emplace(configured(name, std::move(settings)), dataset, 1, runtime, &model);
    return sampler->draw({std::vector<User>(examples), std::vector<Item>(examples), negatives});
  }

  template <class T>
  static std::vector<T> first(size_t count, const T* values) {
    return {values, values + count};
  }

  host::Dataset dataset = adjacency_dataset("u a\nv b c d e\n");
  Graph graph = dataset.graph();
  UncachedRuntime runtime;
  host::Instance model{own_model<TabledModel>(), runtime, {1, &graph.abi()}};
  std::optional<host::CheckedSampler> sampler;
};

TEST_F(Choice, DnsTakesTheBestOfEachNegativesOwnCandidates) {
  EXPECT_EQ(*draw("dns", {}).items, 1);
  EXPECT_THAT(first(2, draw("dns", {{"candidates", integer(2)}}, 1, 2).items), ElementsAre(4, 1));
}

TEST_F(Choice, DnsPicksEvenlyAmongTheTop) {
  EXPECT_TRUE(
      drawn_like(first(6000, draw("dns", {{"top", integer(3)}}, 3000, 2).items), {0, 1, 1, 0, 1}));
}

TEST_F(Choice, AnyStaticSamplerProposes) {
  // The best of two uniform draws from four has rank r with chance (2 r - 1) / 16.
  const Settings settings{
      {"candidates", integer(2)},
      {"proposal", proposal(configured("diffusion", {{"uniform_mix", {1.0}}}))}};
  EXPECT_TRUE(drawn_like(first(8000, draw("dns", settings, 8000).items), {0, 7, 5, 1, 3}));
}

TEST_F(Choice, GraphDnsDiscountsWhatTheGraphSuggests) {
  // Only b shares a user with a. It is the one suspect, and the mean of the ten greatest
  // predictions is a tenth of its own, so it loses 10 discounts of its lead of 1.5 over c.
  dataset = adjacency_dataset("u a\nv a b\nw c d e\n");
  graph = dataset.graph();
  EXPECT_EQ(*draw("graph_dns", {{"discount", {0.14}}}).items, 1);
  EXPECT_EQ(*draw("graph_dns", {{"discount", {0.16}}}).items, 2);
}

TEST_F(Choice, SoftmaxWeighsByTheLosses) {
  // Z = softplus(-1, -2, -0.5, 1) = 0.31326, 0.12693, 0.47408, 1.31326; its variance is 0.20580,
  // so t = 0.32078 and exp((Z - 1.31326) / t) = 0.04427, 0.02477, 0.07309, 1.
  const Negatives& negatives = draw("softmax", {{"log_q", {false}}});
  EXPECT_THAT(first(4, negatives.items), ElementsAre(4, 3, 2, 1));
  EXPECT_THAT(first(4, negatives.weights),
              Pointwise(FloatNear(1e-4), {0.03876, 0.02169, 0.06399, 0.87556}));
  EXPECT_THAT(
      first(2, draw("softmax", {{"candidates", integer(1)}, {"log_q", {false}}}, 1, 2).weights),
      ElementsAre(0.5, 0.5));
}

TEST_F(Choice, AhnsTakesTheScoreNearestItsTarget) {
  EXPECT_EQ(*draw("ahns", {}).items, 1);                                       // 10 / 2
  EXPECT_EQ(*draw("ahns", {{"beta", {0.1}}}).items, 4);                        // 0.1 / 2
  EXPECT_EQ(*draw("ahns", {{"beta", {1.2}}}).items, 2);                        // 1.2 / 2
  EXPECT_EQ(*draw("ahns", {{"beta", {1.0}}, {"alpha", {-2.0}}}).items, 3);     // 1 / -1
  EXPECT_EQ(*draw("ahns", {{"beta", {1000.0}}, {"alpha", {-1.0}}}).items, 1);  // 1000 / 1e-6
}

TEST_F(Choice, MixGcfMixesEachLayersHardestWithThePositive) {
  // Layer 0 takes b: (1, 1) + s (2, 4). Layer 1 takes c: (1, 1) + t (1, 3).
  const Negatives& negatives = draw("mixgcf", {}, 2000);
  std::vector<Item> quadrants;
  for (size_t n = 0; n < 2000; ++n) {
    const float* base = negatives.base_vectors + 2 * n;
    const float* mean = negatives.vectors + 2 * n;
    const float s = (base[0] - 1) / 2;
    const float t = 2 * mean[0] - base[0] - 1;
    ASSERT_NEAR(base[1], 1 + 4 * s, 1e-5);
    ASSERT_NEAR(2 * mean[1] - base[1], 1 + 3 * t, 1e-5);
    quadrants.push_back(2 * static_cast<Item>(1.9999 * s) + static_cast<Item>(1.9999 * t));
  }
  EXPECT_TRUE(drawn_like(quadrants, {1, 1, 1, 1}));
}

TEST_F(Choice, DinsMixesEachDimension) {
  // First dimension: w = e³ / (e³ + 0.3 e) = 0.96098, then e² / (e² + 0.3 e) = 0.90061. In the
  // second the user is 0, so w = 1 / 1.3.
  const Negatives& negatives = draw("dins", {});
  EXPECT_THAT(first(2, negatives.base_vectors), Pointwise(FloatNear(1e-4), {2.92197, 4.07692}));
  EXPECT_THAT(first(2, negatives.vectors), Pointwise(FloatNear(1e-4), {2.41129, 3.69231}));
}

TEST_F(Choice, InBatchSharesThePositives) {
  sampler.emplace(configured("in_batch"), dataset, 1, runtime, &model);
  const Negatives& negatives =
      sampler->draw({std::vector<User>{1, 0, 1}, std::vector<Item>{3, 0, 2}});
  EXPECT_EQ(negatives.layout.form, ANTIPODE_FORM_SHARED);
  EXPECT_THAT(first(negatives.layout.width, negatives.items), ElementsAre(3, 0, 2));
}

}  // namespace
}  // namespace antipode::test
