#include "antipode/encoder/objective.hpp"

#include "antipode/kernels/ranges.hpp"

namespace antipode::encoder {

double Objective::evaluate(const Batch& batch, const Negatives& negatives) {
  const kernels::SortedGraph& sorted = encoder_.tensors().graph;
  const uint32_t form = negatives.layout.form;
  const size_t item_count =
      form == ANTIPODE_FORM_VECTORS ? 0 : count_negatives(batch, negatives.layout);
  const auto want = [&](std::vector<Row>& rows, std::span<const uint32_t> numbers, Node first) {
    rows.resize(numbers.size());
    std::ranges::transform(numbers, rows.begin(),
                           [&](uint32_t n) { return sorted.row_of(first + n); });
    encoder_.want(rows);
  };
  want(users_, batch.users, 0);
  want(positives_, batch.positives, graph_.users());
  want(negatives_, {negatives.items, item_count}, graph_.users());

  penalised_.clear();
  penalties_.clear();
  share_ = 1.0F / static_cast<float>(batch.size());
  example_weights_ = negatives.example_weights;
  asked_ = batch.negatives;
  double loss = 0;
  if (loss_.takes_scores()) {
    const bool by_item = form == ANTIPODE_FORM_ITEMS || form == ANTIPODE_FORM_WEIGHTED;
    loss += by_item ? against_items(negatives) : against_dense(batch, negatives);
  }
  if (loss_.takes_embeddings()) loss += of_embeddings();
  penalise_examples(users_, 1);
  penalise_examples(positives_, 1);
  return loss + encoder_.square_sum(penalised_, penalties_.data()) / 2;
}

void Objective::penalise(std::span<const Row> rows, float count) {
  const float strength = settings().l2 * share_ * count;
  penalised_.insert(penalised_.end(), rows.begin(), rows.end());
  penalties_.resize(penalised_.size(), strength);
  for (const Row row : rows) gradient_.penalty[row] += strength;
}

void Objective::penalise_examples(std::span<const Row> rows, size_t width) {
  const float count = 1.0F / static_cast<float>(width);
  if (example_weights_ == nullptr) return penalise(rows, count);
  for (size_t n = 0; n < users_.size(); ++n) {
    if (!skips(n)) penalise(rows.subspan(n * width, width), count);
  }
}

double Objective::apply_loss(size_t first, size_t count, size_t width, float* positives,
                             float* negatives, const float* weights) const {
  if (example_weights_ == nullptr)
    return loss_.of_scores(scores_of(count, width, asked_, share_, positives, negatives, weights));
  double loss = 0;
  for (size_t n = 0; n < count; ++n, negatives += width, weights += width) {
    if (skips(first + n)) {
      positives[n] = 0;
      std::fill_n(negatives, width, 0.0F);
    } else {
      loss += loss_.of_scores(scores_of(1, width, asked_, share_ * example_weights_[first + n],
                                        positives + n, negatives, weights));
    }
  }
  return loss;
}

double Objective::apply_loss(size_t first, size_t count, const Negatives& drawn, float* positives,
                             float* negatives) const {
  const size_t width = drawn.layout.width;
  const auto given = [&](const float* all) {
    return Eigen::ArrayXf::Map(all + first * width, count * width);
  };
  Eigen::ArrayXf weights(count * width);
  if (drawn.weights == nullptr) {
    weights.setConstant(1.0F / static_cast<float>(width));
  } else {
    weights = given(drawn.weights);
  }
  if (drawn.offsets != nullptr) weights *= given(drawn.offsets).exp();
  return apply_loss(first, count, width, positives, negatives, weights.data());
}

double Objective::against_items(const Negatives& negatives) {
  const size_t width = negatives.layout.width;

  auto& pairs = gradient_.pairs;
  gradient_.users = users_;
  pairs[0].width = 1;
  pairs[0].items = positives_;
  pairs[1].width = width;
  pairs[1].items = negatives_;
  for (StepGradient::Pairs& side : pairs) side.slopes.resize(side.items.size());
  take_dot_products();

  const size_t grain = std::max<size_t>(1, 4096 / width);
  const double loss =
      kernels::sum_ranges(host_, users_.size(), grain, [&](size_t begin, size_t end) {
        if (uses_cosines()) scale_by_lengths(begin, end);
        const double part = apply_loss(begin, end - begin, negatives, &pairs[0].slopes[begin],
                                       &pairs[1].slopes[begin * width]);
        if (uses_cosines()) scale_by_lengths(begin, end);
        return part;
      });
  if (uses_cosines()) add_radial_terms();
  penalise_examples(negatives_, width);
  return loss;
}

// They go where their slopes will be. Cosines also need a copy of them, and the rows' lengths.
void Objective::take_dot_products() {
  std::vector<Encoder::Dots> products;
  for (StepGradient::Pairs& side : gradient_.pairs) {
    products.push_back({ANTIPODE_FINAL, users_, side.items.data(), side.width, side.slopes.data()});
  }
  if (!uses_cosines()) return encoder_.finish_wanted(products);

  inverse_lengths_ = encoder_.finish_with_lengths(products, {users_, positives_, negatives_});
  dots_ = {gradient_.pairs[0].slopes, gradient_.pairs[1].slopes};
}

// Turns dot products into cosines, and slopes in the cosines into slopes in the dot products.
void Objective::scale_by_lengths(size_t begin, size_t end) {
  for (StepGradient::Pairs& side : gradient_.pairs) {
    for (size_t n = begin; n < end; ++n) {
      for (size_t at = n * side.width; at < (n + 1) * side.width; ++at) {
        side.slopes[at] *= inverse_lengths_[users_[n]] * inverse_lengths_[side.items[at]];
      }
    }
  }
}

// A cosine also falls as either vector grows.
void Objective::add_radial_terms() {
  const auto add = [&](Row row, float pull) {
    gradient_.radial[row] -= pull * inverse_lengths_[row] * inverse_lengths_[row];
  };
  for (size_t side = 0; side < dots_.size(); ++side) {
    const StepGradient::Pairs& pairs = gradient_.pairs[side];
    for (size_t n = 0; n < users_.size(); ++n) {
      float user_pull = 0;
      for (size_t at = n * pairs.width; at < (n + 1) * pairs.width; ++at) {
        const float pull = pairs.slopes[at] * dots_[side][at];
        add(pairs.items[at], pull);
        user_pull += pull;
      }
      add(users_[n], user_pull);
    }
  }
}

}  // namespace antipode::encoder
