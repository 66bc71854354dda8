#include "antipode/kernels/product_loss.hpp"

#include "antipode/kernels/ranges.hpp"
#include "antipode/kernels/slab_matrix.hpp"

namespace antipode::kernels {

double ProductLoss::evaluate(DenseRows& left, DenseRows& right, size_t dim,
                             const RowLoss& row_loss) {
  const size_t rows = left.values.rows();
  const size_t width = right.values.rows();
  const size_t stride = left.values.cols();
  const size_t padded = padded_columns(width);
  const size_t product_stride = padded + line_floats;  // no power of two, for the cache
  Matrix transposed(stride, product_stride);
  transposed.rightCols(product_stride - width).setZero();
  for_ranges(host_, width, task_rows, [&](size_t begin, size_t end) {
    transposed.middleCols(begin, end - begin) =
        right.values.middleRows(begin, end - begin).transpose();
  });
  products_.resize(wave_rows * product_stride);

  double loss = 0;
  for (size_t first = 0; first < rows; first += wave_rows) {
    const size_t count = std::min(wave_rows, rows - first);
    loss += sum_ranges(host_, count, task_rows, [&](size_t begin, size_t end) {
      float* products = &products_[begin * product_stride];
      multiply({&left.values(first + begin, 0), stride, 1, transposed.data(), product_stride,
                products, product_stride, end - begin, dim, padded});
      double part = 0;
      std::vector<float> weights;
      for (size_t n = begin; n < end; ++n)
        part += row_loss(first + n, {&products_[n * product_stride], width}, weights);
      multiply({products, product_stride, 1, right.values.data(), stride,
                &left.slopes(first + begin, 0), stride, end - begin, width, stride});
      return part;
    });
    if (&left == &right) continue;
    for_ranges(host_, width, task_rows, [&](size_t begin, size_t end) {
      Matrix slopes(end - begin, stride);
      multiply({&products_[begin], 1, product_stride, &left.values(first, 0), stride, slopes.data(),
                stride, end - begin, count, stride});
      right.slopes.middleRows(begin, end - begin) += slopes;
    });
  }
  return loss;
}

}  // namespace antipode::kernels
