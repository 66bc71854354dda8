#include "plugins/samplers/dens/factor_loss.hpp"

#include <algorithm>
#include <cmath>

#include "antipode/kernels/ranges.hpp"

namespace antipode::dens {
namespace {

// Returns log(1 + Σ exp(value)), and replaces each value by the slope of that in it.
double joint_softplus(std::span<float> values) {
  const float highest = std::max(0.0F, std::ranges::max(values));
  float sum = std::exp(-highest);
  for (float& value : values) sum += value = std::exp(value - highest);
  for (float& value : values) value /= sum;
  return highest + std::log(sum);
}

}  // namespace

// Some items' vectors e and r, summed over the layers, and the loss's slopes in e_u·e and e_u·r.
struct FactorLoss::Factors {
  Factors(size_t rows, size_t columns)
      : whole(Matrix::Zero(rows, columns)), relevant(whole), of_whole(rows), of_relevant(rows) {}

  // From the slopes in e_u·r and e_u·z, where z = e - r.
  void set_slopes(size_t row, float in_relevant, float in_rest) {
    of_whole(row) = in_rest;
    of_relevant(row) = in_relevant - in_rest;
  }
  auto user_gradient(size_t row) const {
    return of_whole(row) * whole.row(row) + of_relevant(row) * relevant.row(row);
  }

  Matrix whole;
  Matrix relevant;
  Eigen::VectorXf of_whole;
  Eigen::VectorXf of_relevant;
};

// Some examples, whose rows stay in the cache from the scores to the gradient.
struct FactorLoss::Block {
  Block(std::span<const Layer> layers, size_t begin, size_t end)
      : first(begin),
        count(end - begin),
        width(layers[0].negatives.rows() / layers[0].users.rows()),
        users(Matrix::Zero(count, layers[0].users.cols())),
        of_users(count, users.cols()),
        positives(count, users.cols()),
        negatives(count * width, users.cols()) {
    for (const Layer& layer : layers) {
      users += by_example(layer.users).matrix();
      positives.whole += by_example(layer.positives).matrix();
      positives.relevant += by_example(layer.relevant).matrix();
      negatives.whole += by_negative(layer.negatives).matrix();
      negatives.relevant.array() +=
          by_negative(layer.negatives) * by_negative(layer.negative_gates);
    }
  }

  template <class All>
  auto by_example(All& all) const -> decltype(map_rows(all.data(), 0, 0).array()) {
    return map_rows(all.data() + first * all.cols(), count, all.cols()).array();
  }
  template <class All>
  auto by_negative(All& all) const -> decltype(by_example(all)) {
    return map_rows(all.data() + first * width * all.cols(), count * width, all.cols()).array();
  }

  size_t first;
  size_t count;
  size_t width;
  Matrix users;     // summed over the layers
  Matrix of_users;  // in each layer, through that sum
  Factors positives;
  Factors negatives;
};

double FactorLoss::evaluate() {
  for (size_t index = 0; index < layers_.size(); ++index) {
    Gradient& of = gradients_[index];
    for (Matrix* part : {&of.users, &of.positives, &of.positive_logits, &of.relevant_outputs})
      part->resizeLike(layers_[index].users);
    for (Matrix* part : {&of.negatives, &of.negative_logits})
      part->resizeLike(layers_[index].negatives);
  }
  return kernels::sum_ranges(host_, layers_[0].users.rows(), 48, [&](size_t begin, size_t end) {
    Block block(layers_, begin, end);
    const double loss = score(block);
    for (size_t index = 0; index < layers_.size(); ++index)
      pass_back(block, layers_[index], gradients_[index]);
    return loss;
  });
}

double FactorLoss::score(Block& block) const {
  // It turns a product of two sums over the layers into that of their means.
  const float pooling = 1 / static_cast<float>(layers_.size() * layers_.size());
  const float share = gamma_ / 4 / static_cast<float>(layers_[0].users.rows());
  const float factor = share * pooling;
  Matrix terms(3, block.width);
  double loss = 0;
  for (size_t n = 0; n < block.count; ++n) {
    const auto scores = [&](const Factors& items, size_t row) {
      const float relevant = pooling * block.users.row(n).dot(items.relevant.row(row));
      return std::pair(relevant, pooling * block.users.row(n).dot(items.whole.row(row)) - relevant);
    };
    const auto [r_i, z_i] = scores(block.positives, n);
    for (size_t k = 0; k < block.width; ++k) {
      const auto [r_j, z_j] = scores(block.negatives, n * block.width + k);
      terms.col(k) << r_j - z_j, r_j - r_i, z_i - z_j;
    }
    float own = z_i - r_i;
    loss += joint_softplus({&own, 1});
    for (auto term : terms.rowwise()) loss += joint_softplus(values_of(term));

    block.positives.set_slopes(n, -factor * (own + terms.row(1).sum()),
                               factor * (own + terms.row(2).sum()));
    block.of_users.row(n) = block.positives.user_gradient(n);
    for (size_t k = 0; k < block.width; ++k) {
      const size_t row = n * block.width + k;
      block.negatives.set_slopes(row, factor * (terms(0, k) + terms(1, k)),
                                 -factor * (terms(0, k) + terms(2, k)));
      block.of_users.row(n) += block.negatives.user_gradient(row);
    }
  }
  return share * loss;
}

// For r = e ⊙ g with g = sigmoid(logit), the slope of r is g in e, and r ⊙ (1 - g) in the logit.
void FactorLoss::pass_back(const Block& block, const Layer& layer, Gradient& gradient) const {
  const auto users = block.users.array();
  auto of_negatives = block.by_negative(gradient.negatives);
  auto of_negative_logits = block.by_negative(gradient.negative_logits);
  auto of_outputs = block.by_example(gradient.relevant_outputs);
  of_outputs.setZero();
  for (size_t row = 0; row < block.count * block.width; ++row) {
    const auto user = users.row(row / block.width);
    const auto gate = layer.negative_gates.row(block.first * block.width + row).array();
    const auto vector = layer.negatives.row(block.first * block.width + row).array();
    const float of_relevant = block.negatives.of_relevant(row);
    of_negatives.row(row) = user * (block.negatives.of_whole(row) + of_relevant * gate);
    of_negative_logits.row(row) = of_relevant * user * vector * gate * (1 - gate);
    of_outputs.row(row / block.width) += of_negative_logits.row(row);
  }
  of_negatives += maps_[negative_map].input_gradient(of_negative_logits.matrix()).array();

  Matrix of_relevant = maps_[relevant_map].input_gradient(of_outputs.matrix());
  of_relevant += block.positives.of_relevant.asDiagonal() * block.users;
  const auto gates = block.by_example(layer.positive_gates);
  auto of_logits = block.by_example(gradient.positive_logits);
  of_logits = of_relevant.array() * block.by_example(layer.relevant) * (1 - gates);
  auto of_positives = block.by_example(gradient.positives).matrix();
  of_positives = maps_[positive_map].input_gradient(of_logits.matrix()) +
                 of_relevant.cwiseProduct(gates.matrix());
  of_positives += block.positives.of_whole.asDiagonal() * block.users;
  block.by_example(gradient.users).matrix() =
      block.of_users + maps_[user_map].input_gradient(of_logits.matrix());
}

std::vector<Matrix> FactorLoss::of_maps() const {
  std::vector<Matrix> parts(layers_.size() * map_count);
  kernels::for_ranges(host_, parts.size(), 1, [&](size_t part, size_t /*end*/) {
    const Layer& layer = layers_[part / map_count];
    const Gradient& of = gradients_[part / map_count];
    // In the order of the maps.
    const std::array inputs{&layer.positives, &layer.users, &layer.negatives, &layer.relevant};
    const std::array outputs{&of.positive_logits, &of.positive_logits, &of.negative_logits,
                             &of.relevant_outputs};
    parts[part] = AffineMap::weight_gradient(*inputs[part % map_count], *outputs[part % map_count]);
  });
  for (size_t part = map_count; part < parts.size(); ++part) parts[part % map_count] += parts[part];
  parts.resize(map_count);
  return parts;
}

}  // namespace antipode::dens
