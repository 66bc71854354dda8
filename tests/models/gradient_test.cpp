// The models against their definitions, written out densely in double precision. The expected
// gradient is that definition's finite difference.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "host/system/random.hpp"
#include "host/train/checked_sampler.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/fixtures/near.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

using Eigen::MatrixXd;

struct Case {
  const char* model;
  int64_t dim;
  int64_t layers;
  const char* loss;
  uint32_t form;
  uint32_t width;
  const char* precision = "full";
};

constexpr double l2 = 0.05;
constexpr double temperature = 0.4;

host::Configured configure(const Case& chosen) {
  return configured(chosen.model, {{"dim", integer(chosen.dim)},
                                   {"layers", integer(chosen.layers)},
                                   {"loss", loss(chosen.loss, {{"temperature", {temperature}}})},
                                   {"precision", text(chosen.precision)},
                                   {"l2", {l2}},
                                   {"init_std", {0.7}}});
}

// Random examples and negatives.
struct Step {
  Step(const Graph& graph, const Case& chosen, size_t count, uint64_t seed) {
    Random random = host::random_stream(seed, "test").at(0);
    for (size_t n = 0; n < count; ++n) {
      const User user = users.emplace_back(random.below(graph.users()));
      positives.push_back(graph.items_of(user)[random.below(graph.items_of(user).size())]);
      for (size_t k = 0; k < chosen.width; ++k) {
        items.push_back(graph.uniform_candidate(user, random));
        weights.push_back(2.0F * ((k + n) % chosen.width + 1) /
                          (chosen.width * (chosen.width + 1)));
      }
    }
    negatives = item_negatives(items.data(), chosen.width);
    negatives.layout.form = chosen.form;
    if (chosen.form == ANTIPODE_FORM_WEIGHTED) negatives.weights = weights.data();
  }

  Batch batch() const { return {users, positives}; }

  std::vector<User> users;
  std::vector<Item> positives;
  std::vector<Item> items;
  std::vector<float> weights;
  Negatives negatives{};
};

class Definition {
 public:
  Definition(const host::Dataset& dataset, const Case& chosen)
      : graph_(dataset.graph()), case_(chosen) {
    const MatrixXd pairs = dense_pairs(dataset);
    MatrixXd adjacency = MatrixXd::Zero(graph_.nodes(), graph_.nodes());
    adjacency.topRightCorner(pairs.rows(), pairs.cols()) = pairs;
    adjacency.bottomLeftCorner(pairs.cols(), pairs.rows()) = pairs.transpose();
    const Eigen::VectorXd scale = adjacency.rowwise().sum().cwiseSqrt().cwiseInverse();
    normalised_ = scale.asDiagonal() * adjacency * scale.asDiagonal();
  }

  // Layers 0 to L, then their mean.
  std::vector<MatrixXd> layers(const MatrixXd& weights) const {
    std::vector<MatrixXd> all{weights};
    MatrixXd sum = weights;
    for (int64_t layer = 0; layer < case_.layers; ++layer) {
      MatrixXd next = normalised_ * all.back();
      if (case_.model == std::string("ego_gcn")) next = next.cwiseProduct(weights);
      sum += all.emplace_back(next);
    }
    all.emplace_back(sum / (case_.layers + 1));
    return all;
  }

  double loss(const MatrixXd& weights, const Step& step) const {
    const bool bpr = case_.loss == std::string("bpr");
    MatrixXd e = layers(weights).back();
    if (!bpr) e.rowwise().normalize();
    double total = 0;
    for (size_t n = 0; n < step.users.size(); ++n) {
      const User user = step.users[n];
      const Node positive = graph_.node_of(step.positives[n]);
      const double positive_score = e.row(user).dot(e.row(positive));
      const auto met = negatives_of(step, n);
      double sum = 0;
      for (const auto& [node, weight] : met) {
        const double score = e.row(user).dot(e.row(node));
        sum += weight * (bpr ? std::log1p(std::exp(score - positive_score)) / met.size()
                             : std::exp(score / temperature));
        total += l2 / 2 * weights.row(node).squaredNorm() / met.size();
      }
      if (!met.empty()) total += bpr ? sum : std::log(sum) - positive_score / temperature;
      total += l2 / 2 * (weights.row(user).squaredNorm() + weights.row(positive).squaredNorm());
    }
    return total / step.users.size();
  }

 private:
  // With weights that average 1.
  std::vector<std::pair<Node, double>> negatives_of(const Step& step, size_t n) const {
    std::vector<std::pair<Node, double>> met;
    const size_t first = case_.form == ANTIPODE_FORM_SHARED ? 0 : n * case_.width;
    for (size_t at = first; at < first + case_.width; ++at) {
      if (graph_.has(step.users[n], step.items[at])) continue;
      met.emplace_back(graph_.node_of(step.items[at]),
                       case_.form == ANTIPODE_FORM_WEIGHTED ? step.weights[at] * case_.width : 1);
    }
    return met;
  }

  Graph graph_;
  Case case_;
  MatrixXd normalised_;
};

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

const std::vector<Case> cases{{"lightgcn", 1, 0, "bpr", ANTIPODE_FORM_ITEMS, 1},
                              {"lightgcn", 17, 1, "bpr", ANTIPODE_FORM_ITEMS, 3},
                              {"lightgcn", 50, 2, "bpr", ANTIPODE_FORM_WEIGHTED, 19},
                              {"lightgcn", 7, 4, "softmax", ANTIPODE_FORM_ITEMS, 21},
                              {"lightgcn", 33, 3, "softmax", ANTIPODE_FORM_WEIGHTED, 5},
                              {"lightgcn", 19, 2, "softmax", ANTIPODE_FORM_SHARED, 53},
                              {"lightgcn", 5, 1, "bpr", ANTIPODE_FORM_SHARED, 1},
                              {"lightgcn", 5, 1, "softmax", ANTIPODE_FORM_SHARED, 1},
                              {"lightgcn", 50, 3, "bpr", ANTIPODE_FORM_ITEMS, 2, "mixed"},
                              {"ego_gcn", 3, 0, "bpr", ANTIPODE_FORM_ITEMS, 1},
                              {"ego_gcn", 17, 1, "bpr", ANTIPODE_FORM_ITEMS, 1},
                              {"ego_gcn", 9, 2, "softmax", ANTIPODE_FORM_ITEMS, 2},
                              {"ego_gcn", 35, 4, "bpr", ANTIPODE_FORM_SHARED, 7},
                              {"ego_gcn", 35, 3, "bpr", ANTIPODE_FORM_ITEMS, 1, "mixed"}};

void expect_definition(const host::Dataset& dataset, const Case& chosen, size_t examples) {
  const Definition definition(dataset, chosen);
  const GcnProbe model(configure(chosen), dataset);
  const double tolerance = chosen.precision == std::string("mixed") ? 1e-2 : 1e-5;
  // The second step would show anything that the first left behind.
  for (const uint64_t seed : {1, 2}) {
    const Step step(model.graph(), chosen, examples, seed);
    const MatrixXd weights = model.weights();
    EXPECT_NEAR(model.loss(step.batch(), step.negatives), definition.loss(weights, step),
                2 * tolerance);
    expect_gradient(
        model.update(), weights, [&](const MatrixXd& at) { return definition.loss(at, step); },
        1e-5, tolerance);
  }
  const std::vector<MatrixXd> layers = definition.layers(model.weights());
  const std::vector<uint32_t> users{3, 0};
  const std::vector<uint32_t> items{1, 4, 4, 9, 0, 2};
  for (int32_t layer = final_layer; layer <= chosen.layers; ++layer) {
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
  for (const size_t index : {1, 4, 5}) expect_definition(dataset, cases[index], 1031);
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
    const GcnProbe model(configure(chosen), dataset);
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
      const GcnProbe model(configure(chosen), dataset, threads);
      std::vector<double> losses;
      for (const uint64_t seed : {1, 2}) {
        const Step step(model.graph(), chosen, seed == 1 ? 901 : 17, seed);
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

// Here the difference is taken through the sampler and the model themselves.
TEST(Gcn, BuiltNegativesCarryTheirGradient) {
  const host::Dataset dataset = synthetic_dataset(23, 31, 170);
  for (const char* name : {"mixgcf", "dins"}) {
    for (const Case& chosen :
         {Case{"lightgcn", 19, 2, "bpr", 0, 2}, Case{"lightgcn", 6, 0, "bpr", 0, 1},
          Case{"lightgcn", 5, 3, "softmax", 0, 3}, Case{"ego_gcn", 7, 2, "bpr", 0, 1}}) {
      SCOPED_TRACE(testing::Message() << name << " with dim " << chosen.dim);
      const GcnProbe model(configure(chosen), dataset);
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
