// The loss on whole vectors: negatives that a sampler built or that all examples share, and a term
// over embeddings.
#include "antipode/encoder/objective.hpp"
#include "antipode/kernels/ranges.hpp"
#include "encoder/shared_weights.hpp"

namespace antipode::encoder {

using kernels::for_ranges;
using kernels::sum_ranges;

DenseRows Objective::dense_rows(const std::vector<Row>& rows) const {
  DenseRows dense(rows.size(), encoder_.tensors().stride);
  for_ranges(host_, rows.size(), 256, [&](size_t begin, size_t end) {
    dense.values.middleRows(begin, end - begin).setZero();
    dense.slopes.middleRows(begin, end - begin).setZero();
    encoder_.kernels().copy_rows(ANTIPODE_FINAL, std::span(rows).subspan(begin, end - begin),
                                 &dense.values(begin, 0));
    for (size_t row = begin; uses_cosines() && row < end; ++row) dense.normalise(row);
  });
  return dense;
}

void Objective::record(std::vector<Row> rows, DenseRows& dense) {
  if (uses_cosines()) {
    for_ranges(host_, rows.size(), 256, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) dense.undo_normalising(row);
    });
  }
  gradient_.dense.push_back({ANTIPODE_FINAL, std::move(rows), std::move(dense.slopes)});
}

double Objective::of_embeddings() {
  encoder_.finish_wanted();
  DenseRows users = dense_rows(users_);
  DenseRows positives = dense_rows(positives_);
  Matrix of_users = users.values.leftCols(settings().dim);
  Matrix of_positives = positives.values.leftCols(settings().dim);
  const double loss = loss_.of_embeddings(of_users, of_positives);
  users.slopes.leftCols(settings().dim) = of_users;
  positives.slopes.leftCols(settings().dim) = of_positives;
  record(users_, users);
  record(positives_, positives);
  return loss;
}

double Objective::against_dense(const Batch& batch, const Negatives& negatives) {
  encoder_.finish_wanted();
  DenseRows users = dense_rows(users_);
  DenseRows positives = dense_rows(positives_);
  std::vector<float> scores(batch.size());
  for_ranges(host_, batch.size(), 256, [&](size_t begin, size_t end) {
    for (size_t n = begin; n < end; ++n)
      scores[n] = users.values.row(n).dot(positives.values.row(n));
  });
  const double loss = negatives.layout.form == ANTIPODE_FORM_VECTORS
                          ? against_vectors(negatives, users, scores.data())
                          : against_shared(batch, negatives, users, scores.data());
  for_ranges(host_, batch.size(), 256, [&](size_t begin, size_t end) {
    for (size_t n = begin; n < end; ++n) {
      users.slopes.row(n) += scores[n] * positives.values.row(n);
      positives.slopes.row(n) = scores[n] * users.values.row(n);
    }
  });
  record(users_, users);
  record(positives_, positives);
  return loss;
}

double Objective::against_vectors(const Negatives& negatives, DenseRows& users,
                                  float* positive_scores) {
  const size_t width = negatives.layout.width;
  const size_t dim = settings().dim;
  const float weight = 1.0F / static_cast<float>(width);
  return sum_ranges(host_, users_.size(), 128, [&](size_t begin, size_t end) {
    const size_t count = (end - begin) * width;
    MatrixMap vectors = map_rows(negatives.vectors + begin * width * dim, count, dim);
    DenseRows built(count, dim);
    built.values = vectors;
    std::vector<float> scores(count);
    for (size_t n = 0; n < count; ++n) {
      if (uses_cosines()) built.normalise(n);
      scores[n] = built.values.row(n).dot(users.values.row(begin + n / width).head(dim));
    }
    const double loss =
        apply_loss(begin, end - begin, negatives, positive_scores + begin, scores.data());
    for (size_t n = 0; n < count; ++n) {
      built.slopes.row(n) = scores[n] * users.values.row(begin + n / width).head(dim);
      users.slopes.row(begin + n / width).head(dim) += scores[n] * built.values.row(n);
      if (uses_cosines()) built.undo_normalising(n);
    }
    vectors = built.slopes;

    MatrixMap bases = map_rows(negatives.base_vectors + begin * width * dim, count, dim);
    const float strength = settings().l2 * share_ * weight;
    double squares = 0;
    for (size_t n = 0; n < count; ++n) {
      if (skips(begin + n / width)) bases.row(n).setZero();
      squares += bases.row(n).squaredNorm();
    }
    bases *= strength;
    return loss + squares * strength / 2;
  });
}

double Objective::against_shared(const Batch& batch, const Negatives& negatives, DenseRows& users,
                                 float* positive_scores) {
  using kernels::ProductLoss;
  const size_t width = negatives.layout.width;
  const SharedWeights shared_weights(negatives, graph_.items());
  DenseRows shared = dense_rows(negatives_);
  // A row for each task of a wave, so that the sums have one order on any threads.
  Matrix counts = Matrix::Zero(ProductLoss::wave_rows / ProductLoss::task_rows, width);
  const double loss = products_.evaluate(
      users, shared, settings().dim,
      [&](size_t n, std::span<float> scores, std::vector<float>& weights) {
        shared_weights.leave_out(graph_.items_of(batch.users[n]), weights);
        if (!skips(n))
          counts.row(n % ProductLoss::wave_rows / ProductLoss::task_rows) +=
              map_rows(weights.data(), 1, width);
        shared_weights.apply_offsets(n, weights);
        return apply_loss(n, 1, width, positive_scores + n, scores.data(), weights.data());
      });
  record(negatives_, shared);
  for (size_t n = 0; n < width; ++n) penalise({&negatives_[n], 1}, counts.col(n).sum());
  return loss;
}

}  // namespace antipode::encoder
