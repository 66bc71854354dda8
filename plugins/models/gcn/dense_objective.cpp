// The loss where the negatives are not rows of their own for each example: vectors that a sampler
// built, or items that all examples share.
#include <numeric>

#include "antipode/kernels/instruction_set.hpp"
#include "antipode/matrix.hpp"
#include "plugins/models/gcn/loss_head.hpp"
#include "plugins/models/gcn/objective.hpp"

namespace antipode::gcn {

// Vectors as the loss sees them, of length 1 for cosines, and the gradient with respect to those.
struct Objective::DenseRows {
  DenseRows(size_t rows, size_t columns) : values(rows, columns), slopes(rows, columns) {}

  void normalise(size_t row) {
    inverse_lengths[row] = inverse_length(values.row(row).squaredNorm());
    values.row(row) *= inverse_lengths[row];
  }
  // The gradient with respect to the vector before it was normalised.
  void undo_normalising(size_t row) {
    const float along = slopes.row(row).dot(values.row(row));
    slopes.row(row) = (slopes.row(row) - along * values.row(row)) * inverse_lengths[row];
  }

  Matrix values;
  Matrix slopes;
  std::vector<float> inverse_lengths = std::vector<float>(values.rows());
};

Objective::DenseRows Objective::dense_rows(const std::vector<Row>& rows) const {
  DenseRows dense(rows.size(), encoder_.tensors().stride);
  for_ranges(rows.size(), 256, [&](size_t begin, size_t end) {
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
    for_ranges(rows.size(), 256, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) dense.undo_normalising(row);
    });
  }
  gradient_.dense.push_back({ANTIPODE_FINAL, std::move(rows), std::move(dense.slopes)});
}

double Objective::against_dense(const Batch& batch, const Negatives& negatives) {
  encoder_.finish_wanted();
  DenseRows users = dense_rows(users_);
  DenseRows positives = dense_rows(positives_);
  std::vector<float> scores(batch.size());
  for_ranges(batch.size(), 256, [&](size_t begin, size_t end) {
    for (size_t n = begin; n < end; ++n)
      scores[n] = users.values.row(n).dot(positives.values.row(n));
  });
  const double loss =
      negatives.layout.form == ANTIPODE_FORM_VECTORS
          ? against_vectors(negatives, users, scores.data())
          : against_shared(batch, {negatives.items, negatives.layout.width}, users, scores.data());
  for_ranges(batch.size(), 256, [&](size_t begin, size_t end) {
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
  return sum_ranges(users_.size(), 128, [&](size_t begin, size_t end) {
    const size_t count = (end - begin) * width;
    MatrixMap vectors = map_rows(negatives.vectors + begin * width * dim, count, dim);
    DenseRows built(count, dim);
    built.values = vectors;
    std::vector<float> scores(count);
    for (size_t n = 0; n < count; ++n) {
      if (uses_cosines()) built.normalise(n);
      scores[n] = built.values.row(n).dot(users.values.row(begin + n / width).head(dim));
    }
    const std::vector<float> weights(count, weight);
    const double loss = apply_loss(
        settings(), {end - begin, width, positive_scores + begin, scores.data(), weights.data()},
        share_);
    for (size_t n = 0; n < count; ++n) {
      built.slopes.row(n) = scores[n] * users.values.row(begin + n / width).head(dim);
      users.slopes.row(begin + n / width).head(dim) += scores[n] * built.values.row(n);
      if (uses_cosines()) built.undo_normalising(n);
    }
    vectors = built.slopes;

    MatrixMap bases = map_rows(negatives.base_vectors + begin * width * dim, count, dim);
    const float strength = settings().l2 * share_ * weight;
    double squares = 0;
    for (size_t n = 0; n < count; ++n) squares += bases.row(n).squaredNorm();
    bases *= strength;
    return loss + squares * strength / 2;
  });
}

namespace {

// Where each item stands among the shared negatives. It may stand there several times.
class SharedPlaces {
 public:
  SharedPlaces(std::span<const Item> items, size_t catalogue)
      : first_(catalogue, none), next_(items.size()) {
    for (uint32_t place = 0; place < items.size(); ++place) {
      next_[place] = std::exchange(first_[items[place]], place);
    }
  }

  // Equal weights that sum to 1, and zero for the items in `seen`.
  void weigh(std::span<const Item> seen, std::vector<float>& weights) const {
    size_t left = next_.size();
    for_each_place(seen, [&](uint32_t) { --left; });
    weights.assign(next_.size(), left == 0 ? 0.0F : 1.0F / static_cast<float>(left));
    for_each_place(seen, [&](uint32_t place) { weights[place] = 0; });
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;

  template <class Visit>
  void for_each_place(std::span<const Item> items, Visit visit) const {
    for (const Item item : items) {
      for (uint32_t place = first_[item]; place != none; place = next_[place]) visit(place);
    }
  }

  std::vector<uint32_t> first_;
  std::vector<uint32_t> next_;
};

}  // namespace

double Objective::against_shared(const Batch& batch, std::span<const Item> items, DenseRows& users,
                                 float* positive_scores) {
  // Scores are kept for a wave of examples at a time, which bounds their memory.
  constexpr size_t grain = 48;
  constexpr size_t wave = 16 * grain;
  const size_t width = items.size();
  const size_t stride = encoder_.tensors().stride;
  const size_t padded = kernels::padded_columns(width);
  const size_t score_stride = padded + kernels::line_floats;  // no power of two, for the cache
  const SharedPlaces places(items, graph_.items());
  DenseRows shared = dense_rows(negatives_);
  Matrix transposed(stride, score_stride);
  transposed.rightCols(score_stride - width).setZero();
  for_ranges(width, grain, [&](size_t begin, size_t end) {
    transposed.middleCols(begin, end - begin) =
        shared.values.middleRows(begin, end - begin).transpose();
  });
  shared_scores_.resize(wave * score_stride);
  Matrix counts = Matrix::Zero(wave / grain, width);

  double loss = 0;
  for (size_t first = 0; first < batch.size(); first += wave) {
    const size_t examples = std::min(wave, batch.size() - first);
    loss += sum_ranges(examples, grain, [&](size_t begin, size_t end) {
      float* scores = &shared_scores_[begin * score_stride];
      kernels::multiply({&users.values(first + begin, 0), stride, 1, transposed.data(),
                         score_stride, scores, score_stride, end - begin, settings().dim, padded});
      double part = 0;
      std::vector<float> weights;
      for (size_t n = begin; n < end; ++n) {
        places.weigh(graph_.items_of(batch.users[first + n]), weights);
        counts.row(begin / grain) += map_rows(weights.data(), 1, width);
        part += apply_loss(settings(),
                           {1, width, positive_scores + first + n,
                            &shared_scores_[n * score_stride], weights.data()},
                           share_);
      }
      kernels::multiply({scores, score_stride, 1, shared.values.data(), stride,
                         &users.slopes(first + begin, 0), stride, end - begin, width, stride});
      return part;
    });
    for_ranges(width, grain, [&](size_t begin, size_t end) {
      Matrix slopes(end - begin, stride);
      kernels::multiply({&shared_scores_[begin], 1, score_stride, &users.values(first, 0), stride,
                         slopes.data(), stride, end - begin, examples, stride});
      shared.slopes.middleRows(begin, end - begin) += slopes;
    });
  }
  record(negatives_, shared);
  for (size_t n = 0; n < width; ++n) penalise({&negatives_[n], 1}, counts.col(n).sum());
  return loss;
}

}  // namespace antipode::gcn
