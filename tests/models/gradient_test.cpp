// The models and losses against their definitions. The expected gradient is the definition's finite
// difference.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "host/train/checked_sampler.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/fixtures/near.hpp"
#include "tests/models/definition.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

// Compares slopes along random directions, which all entries of the gradient enter.
template <class Loss>
void expect_gradient(const MatrixXd& gradient, const MatrixXd& weights, Loss loss, double h,
                     double tolerance) {
  for (int direction = 0; direction < 4; ++direction) {
    const MatrixXd along = MatrixXd::Random(weights.rows(), weights.cols());
    EXPECT_NEAR(gradient.cwiseProduct(along).sum(),
                (loss(weights + h * along) - loss(weights - h * along)) / (2 * h),
                tolerance * gradient.norm());
  }
}

constexpr uint32_t plain = ANTIPODE_FORM_ITEMS;
constexpr uint32_t weighted = ANTIPODE_FORM_WEIGHTED;
constexpr uint32_t shared = ANTIPODE_FORM_SHARED;

std::vector<Case> all_cases() {
  std::vector<Case> all{{"lightgcn", 1, 0, "bpr", plain, 1},
                        {"lightgcn", 17, 1, "bpr", plain, 3},
                        {"lightgcn", 50, 2, "bpr", weighted, 19},
                        {"lightgcn", 7, 4, "softmax", plain, 21},
                        {"lightgcn", 33, 3, "softmax", weighted, 5, "cosine"},
                        {"lightgcn", 19, 2, "softmax", shared, 53, "offsets skips"},
                        {"lightgcn", 9, 2, "direct_au", plain, 0},
                        {"xsimgcl", 37, 3, "bpr", plain, 1},
                        {"lightgcn", 50, 3, "bpr", plain, 2, "mixed"},
                        {"ego_gcn", 3, 0, "bpr", plain, 1},
                        {"ego_gcn", 17, 1, "bpr", plain, 1},
                        {"ego_gcn", 9, 2, "softmax", plain, 2},
                        {"ego_gcn", 35, 4, "bpr", shared, 7},
                        {"ego_gcn", 35, 3, "bpr", plain, 1, "mixed"},
                        {"xsimgcl", 5, 1, "softmax", shared, 9, "cosine"},
                        {"xsimgcl", 18, 2, "direct_au", plain, 0},
                        {"simgcl", 35, 3, "bpr", plain, 1},
                        {"simgcl", 6, 1, "softmax", plain, 3, "cosine"},
                        {"uneven_gcn", 3, 0, "bpr", plain, 1},
                        {"uneven_gcn", 18, 1, "bpr", plain, 1},
                        {"uneven_gcn", 19, 3, "bpr", plain, 2, "cosine"},
                        {"uneven_gcn", 35, 2, "bce", plain, 2, "mixed"}};
  for (const char* loss : {"bpr", "joint", "hinge", "bce", "softmax", "ccl", "psl"}) {
    all.push_back({"lightgcn", 5, 1, loss, shared, 1});
    all.push_back({"lightgcn", 6, 2, loss, shared, 21, "offsets"});
    all.push_back({"lightgcn", 7, 1, loss, weighted, 18, "offsets skips"});
  }
  return all;
}

const std::vector<Case> cases = all_cases();

void expect_definition(const host::Dataset& dataset, const Case& chosen, size_t examples) {
  Definition definition(dataset, chosen);
  const GcnProbe model(chosen.configured(), dataset);
  const double tolerance = chosen.has("mixed") ? 1e-2 : 1e-5;
  // The second step would show anything that the first left behind.
  for (const uint64_t seed : {1, 2}) {
    const Step step(model.graph(), chosen, examples, seed);
    const MatrixXd weights = model.weights();
    definition.draw_noise(weights, seed - 1);
    const double expected = definition.loss(weights, step);
    model.begin_step(step.batch());
    EXPECT_NEAR(model.loss(step.batch(), step.negatives), expected,
                2 * tolerance * std::max(1.0, std::abs(expected)));
    expect_gradient(
        model.update(), weights, [&](const MatrixXd& at) { return definition.loss(at, step); },
        1e-6, tolerance);
  }
  const std::vector<MatrixXd> layers = definition.shown(model.weights());
  ASSERT_EQ(model.view().shape().layers + 2, layers.size());
  const std::vector<uint32_t> users{3, 0};
  const std::vector<uint32_t> items{1, 4, 4, 9, 0, 2};
  for (int32_t layer = final_layer; layer + 1 < std::ssize(layers); ++layer) {
    const MatrixXd& expected = layer == final_layer ? layers.back() : layers[layer];
    EXPECT_TRUE(near(model.embeddings(layer), expected, 2 * tolerance)) << layer;
    const Matrix scores = model.view().score(users, items, layer);
    for (size_t at = 0; at < items.size(); ++at) {
      EXPECT_NEAR(
          scores(at / 3, at % 3),
          layers.back().row(users[at / 3]).dot(expected.row(model.graph().node_of(items[at]))),
          2 * tolerance);
    }
  }
}

}  // namespace

TEST(Gcn, FollowsItsDefinitionAtOddSizes) {
  const host::Dataset dataset = synthetic_dataset(23, 31, 170);
  on_each_instruction_set([&] {
    for (const Case& chosen : cases) {
      SCOPED_TRACE(&chosen - cases.data());
      expect_definition(dataset, chosen, 13);
    }
  });
}

TEST(Gcn, FollowsItsDefinitionOverManyRanges) {
  const host::Dataset dataset = synthetic_dataset(23, 31, 170);
  for (const size_t index : {1, 4, 5, 6})
    expect_definition(dataset, cases[index], index == 6 ? 800 : 1031);
  expect_definition(synthetic_dataset(130, 170, 1500), cases[7], 400);
}

// Columns take 16 bits up to 65,535 items, and large graphs are clustered and prefetched.
TEST(Gcn, PropagatesOnEitherSideOfTheNarrowColumnsLimit) {
  for (const int items : {65535, 65536}) {
    std::string text;
    for (int item = 0; item < items; ++item) {
      text += fmt::format("{} {} {}\n", item % 1009, item, item * 7 % items);
    }
    const host::Dataset dataset = adjacency_dataset(text);
    const Case chosen{"lightgcn", 2, 2, "bpr", ANTIPODE_FORM_ITEMS, 1};
    const GcnProbe model(chosen.configured(), dataset);
    const Graph& graph = model.graph();
    const auto mean_of_layers = [&](MatrixXd layer) {
      MatrixXd sum = layer;
      for (int step = 0; step < chosen.layers; ++step) {
        MatrixXd next = MatrixXd::Zero(layer.rows(), layer.cols());
        for (Node node = 0; node < graph.nodes(); ++node) {
          graph.for_each_neighbour(node, [&](Node other) {
            next.row(node) +=
                layer.row(other) / std::sqrt(graph.degree(node) * graph.degree(other));
          });
        }
        sum += layer = next;
      }
      return MatrixXd(sum / (chosen.layers + 1));
    };
    const MatrixXd expected = mean_of_layers(model.weights());
    std::vector<Node> few{graph.nodes() - 1};
    for (Node node = 0; node < graph.nodes(); node += 101) few.push_back(node);
    EXPECT_TRUE(near(model.view().gather(few).cast<double>(), expected(few, Eigen::all), 1e-5));
    EXPECT_TRUE(near(model.embeddings(), expected, 1e-5));

    MatrixXd slopes = MatrixXd::Zero(graph.nodes(), 2);
    slopes(few, Eigen::all).setOnes();
    model.view().add_gradient(few, Matrix::Ones(few.size(), 2), final_layer);
    EXPECT_TRUE(near(model.update(), mean_of_layers(slopes), 1e-5));
  }
}

TEST(Gcn, GivesTheSameBitsOnAnyNumberOfThreads) {
  const host::Dataset dataset = synthetic_dataset(203, 311, 3000);
  for (const Case& chosen : cases) {
    const auto train = [&](uint32_t threads) {
      const GcnProbe model(chosen.configured(), dataset, threads);
      std::vector<double> losses;
      for (const uint64_t seed : {1, 2}) {
        const Step step(model.graph(), chosen, seed == 1 ? 901 : 17, seed);
        model.begin_step(step.batch());
        losses.push_back(model.loss(step.batch(), step.negatives));
        model.update();
      }
      return std::pair(losses, model.instance().save(Scope::all));
    };
    const auto alone = train(1);
    for (const uint32_t threads : {2, 3, 4, 16}) {
      EXPECT_TRUE(train(threads) == alone) << &chosen - cases.data() << " on " << threads;
    }
  }
}

// This does not depend on how the numbers are made.
TEST(Noise, HasItsLengthAndSignsAndIsNewForEachStepAndLayer) {
  const host::Dataset dataset = synthetic_dataset(203, 311, 3000);
  const Case chosen{"xsimgcl", 64, 2, "bpr", plain, 1};
  const GcnProbe model(chosen.configured(), dataset);
  const Definition one_layer(dataset, {"lightgcn", 64, 1, "bpr", plain, 1});
  std::vector<Eigen::ArrayXXd> sizes;
  for (const uint64_t seed : {1, 2}) {
    const Step step(model.graph(), chosen, 50, seed);
    model.begin_step(step.batch());
    MatrixXd below = model.weights();
    for (const int32_t layer : {0, 1}) {
      const MatrixXd product = one_layer.shown(below)[1];
      below = model.embeddings(layer);
      const MatrixXd noise = below - product;
      EXPECT_TRUE(near(noise.rowwise().norm(), Eigen::VectorXd::Constant(noise.rows(), 0.3), 1e-4));
      EXPECT_GT(noise.cwiseProduct(product).minCoeff(), -1e-6);
      const Eigen::ArrayXXd shares =
          noise.array().abs().colwise() / noise.array().abs().rowwise().maxCoeff();
      EXPECT_NEAR(shares.mean(), 0.5 + 0.5 / 64, 0.006);
      EXPECT_NEAR((shares < 0.25).cast<double>().mean(), 0.25 * 63 / 64, 0.01);
      sizes.emplace_back(shares - shares.mean());
    }
    model.loss(step.batch(), step.negatives);
    model.update();
  }
  const auto correlation = [](const Eigen::ArrayXXd& a, const Eigen::ArrayXXd& b) {
    return 12 * (a * b).mean();
  };
  EXPECT_NEAR(correlation(sizes[0], sizes[1]), 0, 0.03);
  EXPECT_NEAR(correlation(sizes[0], sizes[2]), 0, 0.03);
  EXPECT_NEAR(correlation(sizes[0].topRows(500), sizes[0].middleRows(1, 500)), 0, 0.03);
  EXPECT_NEAR(correlation(sizes[0].leftCols(63), sizes[0].rightCols(63)), 0, 0.03);
}

// Here the difference is taken through the sampler and the model themselves.
TEST(Gcn, BuiltNegativesCarryTheirGradient) {
  const host::Dataset dataset = synthetic_dataset(23, 31, 170);
  for (const char* name : {"mixgcf", "dins"}) {
    for (const Case& chosen :
         {Case{"lightgcn", 19, 2, "bpr", 0, 2}, Case{"lightgcn", 6, 0, "bpr", 0, 1},
          Case{"lightgcn", 5, 3, "softmax", 0, 3}, Case{"ego_gcn", 7, 2, "bpr", 0, 1},
          Case{"lightgcn", 8, 2, "psl", 0, 2, "cosine"}, Case{"uneven_gcn", 4, 3, "bpr", 0, 1}}) {
      SCOPED_TRACE(testing::Message() << name << " with dim " << chosen.dim);
      const GcnProbe model(chosen.configured(), dataset);
      // One candidate, since a choice that flips has no derivative.
      host::CheckedSampler sampler(
          configured(name,
                     {{"candidates", integer(1)}, {"proposal", proposal(configured("uniform"))}}),
          dataset, 1, model.runtime(), &model.instance());
      const Step step(model.graph(), chosen, 150, 1);
      Batch batch = step.batch();
      batch.negatives = chosen.width;
      const MatrixXd weights = model.weights();
      MatrixXd gradient;
      const auto loss = [&](const MatrixXd& at) {
        model.set_weights(at);
        const double value = model.loss(batch, sampler.draw(batch));
        sampler.backward(batch);
        gradient = model.update();
        return value;
      };
      loss(weights);
      expect_gradient(MatrixXd(gradient), weights, loss, 4e-3, 2e-3);
    }
  }
}

}  // namespace antipode::test
