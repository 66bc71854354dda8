#include "plugins/models/gcn/objective.hpp"

#include <numeric>

#include "antipode/kernels/instruction_set.hpp"
#include "plugins/models/gcn/loss_head.hpp"

namespace antipode::gcn {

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
  const bool by_item = form == ANTIPODE_FORM_ITEMS || form == ANTIPODE_FORM_WEIGHTED;
  const double loss = by_item ? against_items(negatives) : against_dense(batch, negatives);
  penalise(users_, 1);
  penalise(positives_, 1);
  return loss + encoder_.square_sum(penalised_, penalties_.data()) / 2;
}

void Objective::penalise(std::span<const Row> rows, float count) {
  const float strength = settings().l2 * share_ * count;
  penalised_.insert(penalised_.end(), rows.begin(), rows.end());
  penalties_.resize(penalised_.size(), strength);
  for (const Row row : rows) gradient_.penalty[row] += strength;
}

double Objective::against_items(const Negatives& negatives) {
  const size_t width = negatives.layout.width;
  const float equal_weight = 1.0F / static_cast<float>(width);
  auto& pairs = gradient_.pairs;
  gradient_.users = users_;
  pairs[0].width = 1;
  pairs[0].items = positives_;
  pairs[1].width = width;
  pairs[1].items = negatives_;
  for (StepGradient::Pairs& side : pairs) side.slopes.resize(side.items.size());
  take_dot_products();

  const size_t grain = std::max<size_t>(1, 4096 / width);
  const std::vector<float> equal_weights(std::min(grain, users_.size()) * width, equal_weight);
  const double loss = sum_ranges(users_.size(), grain, [&](size_t begin, size_t end) {
    if (uses_cosines()) scale_by_lengths(begin, end);
    const float* weights =
        negatives.weights == nullptr ? equal_weights.data() : negatives.weights + begin * width;
    const double part = apply_loss(
        settings(),
        {end - begin, width, &pairs[0].slopes[begin], &pairs[1].slopes[begin * width], weights},
        share_);
    if (uses_cosines()) scale_by_lengths(begin, end);
    return part;
  });
  if (uses_cosines()) add_radial_terms();
  penalise(negatives_, equal_weight);
  return loss;
}

// They go where their slopes will be. Cosines also need a copy of them, and the rows' lengths.
void Objective::take_dot_products() {
  std::vector<Encoder::Dots> products;
  for (StepGradient::Pairs& side : gradient_.pairs) {
    products.push_back({ANTIPODE_FINAL, users_, side.items.data(), side.width, side.slopes.data()});
  }
  if (!uses_cosines()) return encoder_.finish_wanted(products);

  const Row row_count = encoder_.tensors().graph.rows();
  RowSet distinct(row_count);
  for (const std::vector<Row>* rows : {&users_, &positives_, &negatives_}) distinct.insert(*rows);
  std::vector<Row> rows;
  distinct.take_new(rows);
  std::vector<float> squares(rows.size());
  products.push_back({ANTIPODE_FINAL, rows, rows.data(), 1, squares.data()});
  encoder_.finish_wanted(products);
  inverse_lengths_.resize(row_count);
  for (size_t n = 0; n < rows.size(); ++n) inverse_lengths_[rows[n]] = inverse_length(squares[n]);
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

void Objective::for_ranges(size_t count, size_t grain,
                           const std::function<void(size_t, size_t)>& work) const {
  host_.parallel_ranges(count, grain, [&](size_t begin, size_t end) {
    const kernels::FlushDenormals flush;
    work(begin, end);
  });
}

double Objective::sum_ranges(size_t count, size_t grain,
                             const std::function<double(size_t, size_t)>& part) const {
  std::vector<double> parts((count + grain - 1) / grain);
  for_ranges(count, grain,
             [&](size_t begin, size_t end) { parts[begin / grain] = part(begin, end); });
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace antipode::gcn
