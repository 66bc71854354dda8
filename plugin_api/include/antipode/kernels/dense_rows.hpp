#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "antipode/kernels/simd.hpp"
#include "antipode/matrix.hpp"

namespace antipode::kernels {

// As PyTorch's normalize does, it leaves a zero vector zero.
inline float inverse_length(float squared) { return 1 / std::max(std::sqrt(squared), 1e-12F); }

// Vectors as a loss sees them, and the gradient with respect to those.
struct DenseRows {
  DenseRows(size_t rows, size_t columns) : values(rows, columns), slopes(rows, columns) {}

  // With zeros up to the width that products take, and no gradient yet.
  static DenseRows padded(const Eigen::Ref<const Matrix>& rows) {
    DenseRows dense(rows.rows(), padded_columns(rows.cols()));
    dense.values.leftCols(rows.cols()) = rows;
    dense.values.rightCols(dense.values.cols() - rows.cols()).setZero();
    dense.slopes.setZero();
    return dense;
  }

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

}  // namespace antipode::kernels
