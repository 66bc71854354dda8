#include <cstring>

#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/gcn_probe.hpp"
#include "tests/fixtures/instruction_sets.hpp"
#include "tests/fixtures/near.hpp"
#include "tests/samplers/examples.hpp"

namespace antipode::test {
namespace {

using Eigen::MatrixXd;
using Eigen::RowVectorXd;

// Its layers are free variables, and it adds up the gradient that it is given.
class FreeLayers {
 public:
  static About about() { return {"free_layers", "For tests"}; }
  explicit FreeLayers(const Setup& /*setup*/) {}

  static Shape shape() {
    return {static_cast<uint32_t>(layers[0].cols()), static_cast<uint32_t>(layers.size() - 1)};
  }
  static void gather(int32_t layer, std::span<const Node> nodes, MatrixMap rows) {
    for (size_t n = 0; n < nodes.size(); ++n)
      rows.row(n) = layers.at(layer).row(nodes[n]).cast<float>();
  }
  static void add_gradient(int32_t layer, std::span<const Node> nodes, const ConstMatrixMap& rows) {
    for (size_t n = 0; n < nodes.size(); ++n)
      gradients.at(layer).row(nodes[n]) += rows.row(n).cast<double>();
  }

  static inline std::vector<MatrixXd> layers;
  static inline std::vector<MatrixXd> gradients;
};

// The four maps in a checkpoint, each as W with b below it.
struct SavedMaps {
  SavedMaps(const host::CheckedSampler& sampler, Eigen::Index dim) {
    std::string state;
    sampler.save(state);
    const char* at = state.data() + sizeof(uint64_t);  // past the length
    const Eigen::Index padded = (dim + 31) / 32 * 32;
    Matrix part(padded + 1, padded);
    for (int map = 0; map < 4; ++map) {
      at += sizeof(uint64_t);  // past the steps
      for (std::vector<MatrixXd>* kind : {&weights, &first_moments, &second_moments}) {
        std::memcpy(part.data(), at, part.size() * sizeof(float));
        at += part.size() * sizeof(float);
        part.row(dim) = part.row(padded);
        kind->push_back(part.topLeftCorner(dim + 1, dim).cast<double>());
      }
    }
  }

  std::vector<MatrixXd> weights;
  std::vector<MatrixXd> first_moments;
  std::vector<MatrixXd> second_moments;
};

// The paper's formulas, a vector at a time.
struct PlainDens {
  RowVectorXd gated(size_t map, const RowVectorXd& vector, const RowVectorXd& context) const {
    const auto affine = [&](const MatrixXd& weights, const RowVectorXd& x) -> RowVectorXd {
      return x * weights.topRows(x.size()) + weights.row(x.size());
    };
    const RowVectorXd logits = affine(maps[map], vector) + affine(maps[map + 1], context);
    return vector.array() / (1 + (-logits.array()).exp());
  }
  RowVectorXd relevant_positive(size_t layer, size_t n) const {
    return gated(0, layers[layer].row(graph.node_of(batch.positives[n])),
                 layers[layer].row(batch.users[n]));
  }
  RowVectorXd negative(size_t layer, size_t row) const {
    return layers[layer].row(graph.node_of(chosen[layer][row]));
  }
  template <class OfLayer>
  RowVectorXd pooled(OfLayer of_layer) const {
    RowVectorXd sum = RowVectorXd::Zero(layers[0].cols());
    for (size_t layer = 0; layer < layers.size(); ++layer) sum += of_layer(layer);
    return sum / layers.size();
  }

  void choose(const std::vector<std::vector<Item>>& candidates, double t) {
    chosen.resize(layers.size());
    for (size_t layer = 0; layer < layers.size(); ++layer) {
      for (size_t row = 0; row < candidates.size(); ++row) {
        const size_t n = row / batch.negatives;
        chosen[layer].push_back(std::ranges::max(candidates[row], {}, [&](Item item) {
          const RowVectorXd e = layers[layer].row(graph.node_of(item));
          return layers[layer]
              .row(batch.users[n])
              .dot((1 - t) * e - gated(2, e, relevant_positive(layer, n)));
        }));
      }
    }
  }

  // Beside them, their layer 0.
  MatrixXd vectors() const {
    MatrixXd all(chosen[0].size(), 2 * layers[0].cols());
    for (size_t row = 0; row < chosen[0].size(); ++row)
      all.row(row) << pooled([&](size_t l) { return negative(l, row); }), negative(0, row);
    return all;
  }

  double own_loss() const {
    double total = 0;
    for (size_t n = 0; n < batch.size(); ++n) {
      const RowVectorXd user = pooled([&](size_t l) { return layers[l].row(batch.users[n]); });
      const auto score = [&](auto of_layer) { return user.dot(pooled(of_layer)); };
      const double r_i = score([&](size_t l) { return relevant_positive(l, n); });
      const double z_i =
          score([&](size_t l) { return layers[l].row(graph.node_of(batch.positives[n])); }) - r_i;
      Eigen::Array3d sums = Eigen::Array3d::Zero();
      for (size_t row = n * batch.negatives; row < (n + 1) * batch.negatives; ++row) {
        const double r_j =
            score([&](size_t l) { return gated(2, negative(l, row), relevant_positive(l, n)); });
        const double z_j = score([&](size_t l) { return negative(l, row); }) - r_j;
        sums += Eigen::Array3d(r_j - z_j, r_j - r_i, z_i - z_j).exp();
      }
      total += std::log1p(std::exp(z_i - r_i)) + sums.log1p().sum();
    }
    return gamma / 4 * total / static_cast<double>(batch.size());
  }

  static constexpr double gamma = 0.7;
  Graph graph;
  Batch batch;
  std::vector<MatrixXd> layers;
  std::vector<MatrixXd> maps;
  std::vector<std::vector<Item>> chosen = {};
};

// Adam's step number `step`, and its gradient, which the first moment gives away.
void expect_trained_maps(const SavedMaps& before, const SavedMaps& after, int step,
                         PlainDens plain) {
  for (size_t map = 0; map < 4; ++map) {
    SCOPED_TRACE(map);
    const MatrixXd gradient = (after.first_moments[map] - 0.9 * before.first_moments[map]) / 0.1;
    expect_slopes(gradient, before.weights[map], [&](const MatrixXd& at) {
      plain.maps = before.weights;
      plain.maps[map] = at;
      return plain.own_loss();
    });
    const Eigen::ArrayXXd squares =
        0.999 * before.second_moments[map] + 0.001 * gradient.cwiseAbs2();
    const MatrixXd change = after.first_moments[map].array() / (1 - std::pow(0.9, step)) /
                            ((squares / (1 - std::pow(0.999, step))).sqrt() + 1e-8);
    EXPECT_TRUE(near(after.weights[map], before.weights[map] - 0.05 * change, 1e-5));
  }
}

void expect_plain_dens(Eigen::Index dim, size_t layers, uint32_t negatives) {
  const host::Dataset dataset = synthetic_dataset(23, 131, 400);
  const Graph graph = dataset.graph();
  FreeLayers::layers.resize(layers);
  for (MatrixXd& layer : FreeLayers::layers)
    layer = Matrix::Random(graph.nodes(), dim).cast<double>();
  const UncachedRuntime runtime;
  const host::Instance model(own_model<FreeLayers>(), runtime, {1, &graph.abi()});
  host::CheckedSampler sampler(with_uniform_proposal("dens", {{"candidates", integer(5)},
                                                              {"gamma", {PlainDens::gamma}},
                                                              {"warmup", integer(10)},
                                                              {"learning_rate", {0.05}}}),
                               dataset, 1, runtime, &model);
  for (int step = 0; const uint32_t epoch : {3, 25}) {
    const RandomExamples examples(graph, epoch == 3 ? 59 : 11, negatives, epoch, 100 * step++);
    const SavedMaps before(sampler, dim);
    PlainDens plain{graph, examples.batch, FreeLayers::layers, before.weights};
    plain.choose(uniform_candidates(dataset, examples.batch, 5), std::min(1.0, epoch / 10.0));

    const Negatives& drawn = sampler.draw(examples.batch);
    MatrixMap vectors = map_rows(drawn.vectors, examples.batch.size() * negatives, dim);
    MatrixMap bases = map_rows(drawn.base_vectors, vectors.rows(), dim);
    const auto both = [&] {
      return MatrixXd(
          (Matrix(vectors.rows(), 2 * dim) << vectors, bases).finished().cast<double>());
    };
    ASSERT_TRUE(near(both(), plain.vectors(), 1e-6));

    // The model's loss is a random linear function of the vectors.
    vectors = Matrix::Random(vectors.rows(), dim) / 1000;
    bases = Matrix::Random(vectors.rows(), dim) / 1000;
    FreeLayers::gradients.assign(layers, MatrixXd::Zero(graph.nodes(), dim));
    EXPECT_NEAR(sampler.backward(examples.batch), plain.own_loss(), 1e-5);
    for (size_t layer = 0; layer < layers; ++layer) {
      PlainDens moved = plain;
      expect_slopes(FreeLayers::gradients[layer], plain.layers[layer], [&](const MatrixXd& at) {
        moved.layers[layer] = at;
        return moved.own_loss() + both().cwiseProduct(moved.vectors()).sum();
      });
    }
    expect_trained_maps(before, SavedMaps(sampler, dim), step, plain);
  }
}

}  // namespace

TEST(Dens, MatchesAPlainImplementationInValueAndGradient) {
  expect_plain_dens(5, 1, 1);
  expect_plain_dens(32, 2, 1);
  on_each_instruction_set([] { expect_plain_dens(37, 3, 3); });
}

// Here the difference is taken through the sampler and the model themselves.
TEST(Dens, CarriesItsGradientThroughEachEncoder) {
  const host::Dataset dataset = synthetic_dataset(23, 31, 170);
  for (const std::string name : {"lightgcn", "ego_gcn", "xsimgcl", "simgcl"}) {
    SCOPED_TRACE(name);
    Settings settings{
        {"dim", integer(9)}, {"layers", integer(2)}, {"init_std", {1.0}}, {"l2", {0.05}}};
    // Neither the sign in the noise nor a choice among candidates has a derivative.
    if (name.ends_with("gcl")) settings["noise"] = {0.0};
    const GcnProbe model(configured(name, settings), dataset);
    const RandomExamples examples(model.graph(), 150, 2);
    MatrixXd gradient;
    const auto loss = [&](const MatrixXd& at) {
      host::CheckedSampler sampler(
          with_uniform_proposal("dens", {{"candidates", integer(1)}, {"gamma", {3.0}}}), dataset, 1,
          model.runtime(), &model.instance());
      model.set_weights(at);
      model.begin_step(examples.batch);
      double value = model.loss(examples.batch, sampler.draw(examples.batch));
      value += sampler.backward(examples.batch);
      gradient = model.update();
      return value;
    };
    const MatrixXd weights = model.weights();
    loss(weights);
    expect_slopes(MatrixXd(gradient), weights, loss, 4e-3, 2e-3);
  }
}

}  // namespace antipode::test
