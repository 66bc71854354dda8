#pragma once

#include <span>
#include <vector>

#include "antipode/matrix.hpp"

namespace antipode {

// Finds one embedding, (EᵀE + D)⁻¹ Eᵀ 1, where E is some rows of the other side's embeddings and D
// is diagonal and positive. One thread's working memory.
class RowSolver {
 public:
  // `others` has zero columns from `dim` up to a width that products take.
  RowSolver(const Matrix& others, size_t dim) : others_(others), dim_(dim) {}

  // `diagonal` and `embedding` are one row of `dim` each.
  void solve(std::span<const uint32_t> neighbours, const Eigen::RowVectorXf& diagonal,
             MatrixMap embedding);

 private:
  void solve_by_columns(MatrixMap rows, const Eigen::RowVectorXf& diagonal, MatrixMap embedding);
  void solve_by_rows(MatrixMap rows, const Eigen::RowVectorXf& diagonal, MatrixMap embedding);

  const Matrix& others_;
  size_t dim_;
  std::vector<float> rows_;
  std::vector<float> scaled_;
  std::vector<float> system_;
  std::vector<float> weights_;
};

}  // namespace antipode
