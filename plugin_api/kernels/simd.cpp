#include "antipode/kernels/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

HWY_FLATTEN void neighbour_mean(const SortedGraph& graph, RowRange rows, const float* source,
                                float weight, const float* addend, float* out) {
  const float* inverse_degrees = graph.inverse_degrees();
  sum_neighbours<Full>(graph.sparse(), rows, source, [=](Row row, Full::Values sum) HWY_ATTR {
    (sum * inverse_degrees[row]).plus(Full::load(addend, row), weight).store(out, row);
  });
}

// Six rows by two vectors: twelve sums and three operands fill sixteen registers.
constexpr size_t tile_rows = 6;
using TileRow = Columns<2 * lanes>;

HWY_INLINE void multiply_tile(const Product& product, size_t row, size_t column) {
  const size_t last = product.rows - 1;
  const float* left[tile_rows];
  TileRow sums[tile_rows];
#pragma GCC unroll 6
  for (size_t r = 0; r < tile_rows; ++r) {
    left[r] = product.left + std::min(row + r, last) * product.left_row_stride;
    sums[r] = TileRow::filled(0);
  }
  const float* right = product.right + column;
  const size_t step = product.left_depth_stride;
  for (size_t at = 0; at != product.depth * step; at += step, right += product.right_stride) {
    const TileRow factors = TileRow::load(right, 0);
#pragma GCC unroll 6
    for (size_t r = 0; r < tile_rows; ++r) sums[r] = sums[r].plus(factors, left[r][at]);
  }
#pragma GCC unroll 6
  for (size_t r = 0; r < tile_rows; ++r) {
    sums[r].store(product.out + std::min(row + r, last) * product.out_stride + column, 0);
  }
}

HWY_FLATTEN void multiply(const Product& product) {
  const Product local = product;  // so that the stores cannot alias its fields
  for (size_t column = 0; column < local.columns; column += 2 * lanes) {
    for (size_t row = 0; row < local.rows; row += tile_rows) multiply_tile(local, row, column);
  }
}

size_t find_not_below(std::span<const float> values, size_t start, float threshold) {
  const Vector bar = hn::Set(floats, threshold);
  for (; start + lanes <= values.size(); start += lanes) {
    const auto below = hn::Lt(hn::LoadU(floats, &values[start]), bar);
    if (!hn::AllTrue(floats, below)) {
      return start + static_cast<size_t>(hn::FindFirstTrue(floats, hn::Not(below)));
    }
  }
  while (start < values.size() && values[start] < threshold) ++start;
  return start;
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::kernels {

HWY_EXPORT(neighbour_mean);
HWY_EXPORT(multiply);
HWY_EXPORT(find_not_below);

void neighbour_mean(const SortedGraph& graph, RowRange rows, const float* source, float weight,
                    const float* addend, float* out) {
  HWY_DYNAMIC_DISPATCH(neighbour_mean)(graph, rows, source, weight, addend, out);
}

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply)(product); }

size_t find_not_below(std::span<const float> values, size_t start, float threshold) {
  return HWY_DYNAMIC_DISPATCH(find_not_below)(values, start, threshold);
}

}  // namespace antipode::kernels
#endif
