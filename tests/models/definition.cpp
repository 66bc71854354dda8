#include "tests/models/definition.hpp"

#include <set>

#include "host/plugins/library.hpp"
#include "host/system/random.hpp"
#include "tests/fixtures/datasets.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {
namespace {

constexpr double l2 = 0.05;
constexpr double temperature = 0.4;
constexpr double kappa = 1.2;
constexpr double bpr_slope = 0.7;
constexpr double margin = 0.1;
constexpr double negative_weight = 3;
constexpr double uniformity_weight = 1.5;
constexpr double noise_length = 0.3;
constexpr double contrast_weight = 0.6;
constexpr double contrast_temperature = 0.25;

// With weights that average 1 before the offsets.
double loss_of_scores(const std::string& loss, double positive, const Eigen::ArrayXd& scores,
                      const Eigen::ArrayXd& weights) {
  const Eigen::ArrayXd gaps = scores - positive;
  if (loss == "bpr") return (weights * (bpr_slope * gaps).exp().log1p()).mean();
  if (loss == "joint") return std::log1p((weights * (bpr_slope * gaps).exp()).sum());
  if (loss == "hinge") return (weights * (margin + gaps).max(0)).mean();
  if (loss == "bce")
    return std::log1p(std::exp(-positive)) + 3 * (weights * scores.exp().log1p()).mean();
  if (loss == "ccl")
    return 1 - positive + negative_weight * (weights * (scores - margin).max(0)).mean();
  if (loss == "psl") return std::log((weights * (1 + gaps / 2).pow(1 / temperature)).sum());
  return kappa * std::log((weights * (scores / temperature).exp()).sum()) - positive / temperature;
}

double uniformity(const MatrixXd& rows) {
  double sum = 0;
  for (Eigen::Index a = 0; a < rows.rows(); ++a) {
    for (Eigen::Index b = 0; b < a; ++b)
      sum += std::exp(-2 * (rows.row(a) - rows.row(b)).squaredNorm());
  }
  return std::log(2 * sum / static_cast<double>(rows.rows() * (rows.rows() - 1)));
}

uint32_t murmur(uint32_t bits) {
  bits ^= bits >> 16U;
  bits *= 0x85EBCA6BU;
  bits ^= bits >> 13U;
  bits *= 0xC2B2AE35U;
  return bits ^ (bits >> 16U);
}

std::vector<Node> item_nodes(const Graph& graph, std::vector<Item> items) {
  for (Item& item : items) item = graph.node_of(item);
  return items;
}

}  // namespace

host::Configured Case::configured() const {
  const Settings of_loss{{"temperature", {temperature}}, {"kappa", {kappa}},
                         {"slope", {bpr_slope}},         {"joint", {loss == "joint"}},
                         {"margin", {margin}},           {"negative_weight", {negative_weight}},
                         {"gamma", {uniformity_weight}}};
  const Settings settings{{"dim", integer(dim)},
                          {"layers", integer(layers)},
                          {"loss", test::loss(loss == "joint" ? "bpr" : loss, of_loss)},
                          {"precision", text(has("mixed") ? "mixed" : "full")},
                          {"ranking", text(has("cosine") ? "cosine" : "dot")},
                          {"l2", {l2}},
                          {"init_std", {0.7}},
                          {"noise", {noise_length}},
                          {"contrast", {contrast_weight}},
                          {"contrast_temperature", {contrast_temperature}}};
  if (model != "uneven_gcn") return test::configured(model, settings);
  static const host::Plugin uneven =
      host::load_plugin(test_plugin_folder("models") / "uneven_gcn.so");
  return {&uneven, settings};
}

Step::Step(const Graph& graph, const Case& chosen, size_t count, uint64_t seed) {
  Random random = host::random_stream(seed, "test").at(0);
  for (size_t n = 0; n < count; ++n) {
    const User user = users.emplace_back(random.below(graph.users()));
    positives.push_back(graph.items_of(user)[random.below(graph.items_of(user).size())]);
    for (size_t k = 0; k < chosen.width; ++k) {
      items.push_back(graph.uniform_candidate(user, random));
      weights.push_back(2.0F * ((k + n) % chosen.width + 1) / (chosen.width * (chosen.width + 1)));
      offsets.push_back(static_cast<float>(random.normal()));
    }
    own_items.push_back(random.below(graph.items() - 1));
    own_items.push_back(own_items.back() + 1);
    own_offsets.insert(own_offsets.end(), {-2.0F, 0.5F});
    example_weights.push_back(static_cast<float>(random.below(3)) * 0.8F);
  }
  for (size_t n = 0; n < count; ++n)
    example_offsets.push_back({&own_items[2 * n], &own_offsets[2 * n], 2});
  negatives = item_negatives(items.data(), chosen.width);
  negatives.layout.form = chosen.form;
  if (chosen.form == ANTIPODE_FORM_WEIGHTED) negatives.weights = weights.data();
  if (chosen.has("offsets")) negatives.offsets = offsets.data();
  if (chosen.has("offsets") && chosen.form == ANTIPODE_FORM_SHARED)
    negatives.example_offsets = example_offsets.data();
  if (chosen.has("skips")) negatives.example_weights = example_weights.data();
}

Definition::Definition(const host::Dataset& dataset, Case chosen)
    : graph_(dataset.graph()),
      case_(std::move(chosen)),
      pooling_(Eigen::VectorXd::Ones(case_.layers + 1)) {
  const MatrixXd pairs = dense_pairs(dataset);
  MatrixXd adjacency = MatrixXd::Zero(graph_.nodes(), graph_.nodes());
  adjacency.topRightCorner(pairs.rows(), pairs.cols()) = pairs;
  adjacency.bottomLeftCorner(pairs.cols(), pairs.rows()) = pairs.transpose();
  const Eigen::VectorXd scale = adjacency.rowwise().sum().cwiseSqrt().cwiseInverse();
  normalised_ = scale.asDiagonal() * adjacency * scale.asDiagonal();
  if (case_.model.ends_with("simgcl")) pooling_(0) = 0;
  for (int64_t layer = 0; case_.model == "uneven_gcn" && layer <= case_.layers; ++layer)
    pooling_(layer) = layer == 1 && case_.layers > 1 ? 0 : 1.0 / static_cast<double>(layer + 1);
  pooling_ /= pooling_.sum();
}

MatrixXd Definition::next_layer(const MatrixXd& below, const MatrixXd& weights,
                                int64_t layer) const {
  MatrixXd product = normalised_ * below;
  if (case_.model == "ego_gcn") return product.cwiseProduct(weights);
  if (case_.model != "uneven_gcn") return product;
  const Eigen::VectorXd shares = Eigen::VectorXd::LinSpaced(case_.dim, 1, case_.dim) * layer / 50;
  return product + product.cwiseProduct(weights) + weights * shares.asDiagonal();
}

void Definition::draw_noise(const MatrixXd& weights, uint64_t step) {
  noise_.assign(case_.model == "simgcl" ? 2 : case_.model == "xsimgcl" ? 1 : 0, {});
  const Stream stream(host::random_words, host::stream_key(1, "noise", host::StreamOwner::model));
  for (size_t view = 1; view <= noise_.size(); ++view) {
    Random keys = stream.branch(view).at(step);
    MatrixXd layer = weights;
    for (int64_t index = 1; index <= case_.layers; ++index) {
      const uint32_t key = keys.word();
      const MatrixXd uniform = MatrixXd::NullaryExpr(
          weights.rows(), weights.cols(), [&](uint32_t node, uint32_t column) {
            return ((murmur(murmur(key + murmur(node)) + column * 0x9E3779B9U) >> 8U) | 1U) *
                   0x1p-24;
          });
      layer = next_layer(layer, weights, index);
      layer += noise_[view - 1].emplace_back(
          noise_length * layer.cwiseSign().cwiseProduct(uniform.rowwise().normalized()));
    }
  }
}

std::vector<MatrixXd> Definition::layers(const MatrixXd& weights, size_t view) const {
  std::vector<MatrixXd> all{weights};
  for (int64_t layer = 1; layer <= case_.layers; ++layer) {
    all.push_back(next_layer(all.back(), weights, layer));
    if (view > 0) all.back() += noise_[view - 1][layer - 1];
  }
  return all;
}

MatrixXd Definition::pooled(const std::vector<MatrixXd>& all) const {
  MatrixXd sum = 0 * all[0];
  for (size_t layer = 0; layer < all.size(); ++layer) sum += pooling_(layer) * all[layer];
  return sum;
}

std::vector<MatrixXd> Definition::shown(const MatrixXd& weights) const {
  const std::vector<MatrixXd> all = layers(weights, 0);
  std::vector<MatrixXd> some;
  for (size_t layer = 0; layer < all.size(); ++layer) {
    if (pooling_(layer) > 0)
      some.emplace_back(all[layer] * pooling_(layer) * (pooling_.array() > 0).count());
  }
  some.push_back(pooled(all));
  if (case_.has("cosine")) some.back().rowwise().normalize();
  return some;
}

double Definition::contrast(const MatrixXd& first, const MatrixXd& second, const Step& step) const {
  double total = 0;
  for (const std::vector<Node>& side : {step.users, item_nodes(graph_, step.positives)}) {
    const std::set distinct(side.begin(), side.end());
    const std::vector nodes(distinct.begin(), distinct.end());
    const MatrixXd left = MatrixXd(first(nodes, Eigen::all)).rowwise().normalized();
    const MatrixXd right = MatrixXd(second(nodes, Eigen::all)).rowwise().normalized();
    const MatrixXd logits = left * right.transpose() / contrast_temperature;
    total += logits.array().exp().rowwise().sum().log().mean() - logits.diagonal().mean();
  }
  return contrast_weight * total;
}

double Definition::example_loss(const MatrixXd& embeddings, const MatrixXd& weights,
                                const Step& step, size_t n) const {
  const double importance = case_.has("skips") ? step.example_weights[n] : 1;
  if (importance == 0) return 0;
  const User user = step.users[n];
  const Node positive = graph_.node_of(step.positives[n]);
  const bool is_shared = case_.form == ANTIPODE_FORM_SHARED;
  std::vector<Node> met;
  std::vector<double> factors;
  for (size_t at = is_shared ? 0 : n * case_.width, end = at + case_.width; at < end; ++at) {
    if (graph_.has(user, step.items[at])) continue;
    met.push_back(graph_.node_of(step.items[at]));
    double offset = step.offsets[at];
    for (const size_t own : {2 * n, 2 * n + 1})
      offset += is_shared && step.own_items[own] == step.items[at] ? step.own_offsets[own] : 0;
    factors.push_back((case_.form == ANTIPODE_FORM_WEIGHTED ? step.weights[at] * case_.width : 1) *
                      (case_.has("offsets") ? std::exp(offset) : 1));
  }
  const double penalty =
      l2 / 2 * (weights.row(user).squaredNorm() + weights.row(positive).squaredNorm());
  if (met.empty()) return penalty;
  const Eigen::VectorXd scores =
      MatrixXd(embeddings(met, Eigen::all)) * embeddings.row(user).transpose();
  return penalty +
         l2 / 2 * MatrixXd(weights(met, Eigen::all)).squaredNorm() /
             static_cast<double>(met.size()) +
         importance * loss_of_scores(case_.loss, embeddings.row(user).dot(embeddings.row(positive)),
                                     scores, Eigen::ArrayXd::Map(factors.data(), factors.size()));
}

double Definition::loss(const MatrixXd& weights, const Step& step) const {
  const std::vector<MatrixXd> all = layers(weights, case_.model == "xsimgcl" ? 1 : 0);
  MatrixXd embeddings = pooled(all);
  double total = 0;
  if (case_.model == "xsimgcl") total += contrast(embeddings, all[1], step);
  if (case_.model == "simgcl")
    total += contrast(pooled(layers(weights, 1)), pooled(layers(weights, 2)), step);
  if (std::set<std::string>{"softmax", "ccl", "psl", "direct_au"}.contains(case_.loss))
    embeddings.rowwise().normalize();
  const auto count = static_cast<double>(step.users.size());
  if (case_.loss == "direct_au") {
    const MatrixXd users = embeddings(step.users, Eigen::all);
    const MatrixXd items = embeddings(item_nodes(graph_, step.positives), Eigen::all);
    total += (users - items).squaredNorm() / count +
             uniformity_weight * (uniformity(users) + uniformity(items)) / 2;
  }
  for (size_t n = 0; n < step.users.size(); ++n)
    total += example_loss(embeddings, weights, step, n) / count;
  return total;
}

}  // namespace antipode::test
