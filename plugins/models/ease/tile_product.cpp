#include "plugins/models/ease/tile_product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/models/ease/tile_product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

// A block's sums fill three quarters of the registers: 32 with AVX-512, and otherwise 16.
constexpr size_t block_rows = lanes == 16 ? 8 : 6;
constexpr size_t block_columns = (lanes == 16 ? 3 : 2) * lanes;
static_assert(tile_size % block_rows == 0 && tile_size % block_columns == 0);

HWY_INLINE void subtract_block(const float* left, const float* right, float* out) {
  using BlockRow = Columns<block_columns>;
  BlockRow sums[block_rows];
#pragma GCC unroll 8
  for (size_t row = 0; row < block_rows; ++row) {
    sums[row] = BlockRow::filled(0);
    BlockRow::prefetch(out + row * tile_size, 0);
  }
  for (size_t at = 0; at < tile_size * tile_size; at += tile_size) {
    prefetch_line(left + at + line_floats);  // the left tile comes from memory, column by column
    const BlockRow factors = BlockRow::load(right + at, 0);
#pragma GCC unroll 8
    for (size_t row = 0; row < block_rows; ++row)
      sums[row] = sums[row].plus(factors, left[at + row]);
  }
#pragma GCC unroll 8
  for (size_t row = 0; row < block_rows; ++row) {
    BlockRow::load(out + row * tile_size, 0).plus(sums[row], -1).store(out + row * tile_size, 0);
  }
}

HWY_FLATTEN void subtract_tile(const float* left, const float* right, float* out) {
  for (size_t row = 0; row < tile_size; row += block_rows) {
    for (size_t column = 0; column < tile_size; column += block_columns) {
      subtract_block(left + row, right + column, out + row * tile_size + column);
    }
  }
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode {
namespace kernels {
HWY_EXPORT(subtract_tile);
}

void subtract_product(const float* left, const float* right, float* out) {
  using namespace kernels;
  HWY_DYNAMIC_DISPATCH(subtract_tile)(left, right, out);
}

}  // namespace antipode
#endif
