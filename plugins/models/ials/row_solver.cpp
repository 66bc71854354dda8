#include "plugins/models/ials/row_solver.hpp"

#include "antipode/error.hpp"
#include "antipode/kernels/cholesky.hpp"
#include "antipode/kernels/simd.hpp"

namespace antipode {
namespace {

// A matrix in a buffer that only grows.
MatrixMap matrix_in(std::vector<float>& buffer, size_t rows, size_t columns) {
  if (buffer.size() < rows * columns) buffer.resize(rows * columns);
  return map_rows(buffer.data(), rows, columns);
}

// Writes A⁻¹ b into the one row of `x`, for a system whose rows begin [A | b].
void solve_system(MatrixMap system, MatrixMap x) {
  const Eigen::Index size = system.rows();
  if (!kernels::cholesky(system.data(), size, system.cols())) {
    throw Error("l2 is too small to solve for an embedding in single precision; raise it");
  }
  for (Eigen::Index row = size; row-- > 0;) {
    const Eigen::Index known = size - row - 1;
    const float rest = system.row(row).segment(row + 1, known).dot(x.row(0).tail(known));
    x(0, row) = (system(row, size) - rest) / system(row, row);
  }
}

}  // namespace

void RowSolver::solve(std::span<const uint32_t> neighbours, const Eigen::RowVectorXf& diagonal,
                      MatrixMap embedding) {
  MatrixMap rows = matrix_in(rows_, neighbours.size(), others_.cols());
  for (size_t n = 0; n < neighbours.size(); ++n) rows.row(n) = others_.row(neighbours[n]);
  neighbours.size() < dim_ ? solve_by_rows(rows, diagonal, embedding)
                           : solve_by_columns(rows, diagonal, embedding);
}

void RowSolver::solve_by_columns(MatrixMap rows, const Eigen::RowVectorXf& diagonal,
                                 MatrixMap embedding) {
  const size_t count = rows.rows();
  const size_t stride = rows.cols();
  const size_t width = kernels::padded_columns(dim_ + 1);
  MatrixMap system = matrix_in(system_, dim_, width);
  system.rightCols(width - stride).setZero();
  kernels::multiply(
      {rows.data(), 1, stride, rows.data(), stride, system.data(), width, dim_, count, stride});
  system.diagonal() += diagonal.transpose();
  embedding.setZero();
  for (size_t n = 0; n < count; ++n) embedding += rows.row(n).head(dim_);
  system.col(dim_) = embedding.row(0).transpose();
  solve_system(system, embedding);
}

// The same embedding is D⁻¹ Eᵀ (E D⁻¹ Eᵀ + I)⁻¹ 1, whose system has a row for each neighbour.
void RowSolver::solve_by_rows(MatrixMap rows, const Eigen::RowVectorXf& diagonal,
                              MatrixMap embedding) {
  const size_t count = rows.rows();
  const size_t stride = rows.cols();
  const size_t width = kernels::padded_columns(count + 1);
  MatrixMap scaled = matrix_in(scaled_, dim_, width);
  scaled.setZero();
  for (size_t column = 0; column < dim_; ++column) {
    scaled.row(column).head(count) = rows.col(column).transpose() * (1 / diagonal[column]);
  }
  MatrixMap system = matrix_in(system_, count, width);
  kernels::multiply(
      {rows.data(), stride, 1, scaled.data(), width, system.data(), width, count, dim_, width});
  system.diagonal().array() += 1;
  system.col(count).setOnes();
  const MatrixMap weights = matrix_in(weights_, 1, count);
  solve_system(system, weights);
  embedding.setZero();
  for (size_t n = 0; n < count; ++n) embedding += weights(0, n) * rows.row(n).head(dim_);
  embedding.array() /= diagonal.array();
}

}  // namespace antipode
