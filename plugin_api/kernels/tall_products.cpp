#include "antipode/kernels/tall_products.hpp"

#include "antipode/kernels/simd.hpp"

namespace antipode::kernels {

Eigen::MatrixXd inner_products(const Matrix& left, const Matrix& right, size_t size,
                               const Host& host) {
  const size_t width = left.cols();
  const size_t rows = left.rows();
  Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(size, size);
  host.parallel_ranges(size, 48, [&](size_t begin, size_t end) {
    constexpr size_t depth = 256;  // longer sums go on in double precision
    Matrix part(end - begin, width);
    for (size_t row = 0; row < rows; row += depth) {
      multiply({&left(row, begin), 1, width, &right(row, 0), width, part.data(), width, end - begin,
                std::min(depth, rows - row), width});
      sums.middleCols(begin, end - begin) += part.leftCols(size).transpose().cast<double>();
    }
  });
  return sums;
}

Matrix rotated(const Matrix& columns, const Matrix& rotation, const Host& host) {
  const size_t width = columns.cols();
  const size_t depth = rotation.rows();
  Matrix result(columns.rows(), width);
  host.parallel_ranges(columns.rows(), 96, [&](size_t begin, size_t end) {
    multiply({&columns(begin, 0), width, 1, rotation.data(), width, &result(begin, 0), width,
              end - begin, depth, width});
  });
  return result;
}

}  // namespace antipode::kernels
