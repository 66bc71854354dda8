#include "antipode/kernels/simd.hpp"

#include <array>
#include <bit>
#include <limits>

#include "antipode/kernels/instruction_set.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/sparse_product-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

int64_t own_target() { return HWY_TARGET; }

HWY_FLATTEN void neighbour_mean(const SortedGraph& graph, RowRange rows, const float* source,
                                float weight, const float* addend, float* out) {
  const float* inverse_degrees = graph.inverse_degrees();
  sum_neighbours<Full>(
      graph.sparse(), rows, DirectLines{source}, [=](Row row, Full::Values sum) HWY_ATTR {
        (sum * inverse_degrees[row]).plus(Full::load(addend, row), weight).store(out, row);
      });
}

// Six rows by two vectors: twelve sums and three operands fill sixteen registers.
constexpr size_t tile_rows = 6;
using TileRow = Columns<2 * lanes>;

HWY_INLINE void multiply_tile(const Product& product, size_t row, size_t column, size_t from,
                              size_t to) {
  const size_t last = product.rows - 1;
  const float* left[tile_rows];
  float* out[tile_rows];
  TileRow sums[tile_rows];
#pragma GCC unroll 6
  for (size_t r = 0; r < tile_rows; ++r) {
    left[r] = product.left + std::min(row + r, last) * product.left_row_stride;
    out[r] = product.out + std::min(row + r, last) * product.out_stride + column;
    sums[r] = from == 0 ? TileRow::filled(0) : TileRow::load(out[r], 0);
  }
  const float* right = product.right + from * product.right_stride + column;
  const size_t step = product.left_depth_stride;
  for (size_t at = from * step; at != to * step; at += step, right += product.right_stride) {
    const TileRow factors = TileRow::load(right, 0);
#pragma GCC unroll 6
    for (size_t r = 0; r < tile_rows; ++r) sums[r] = sums[r].plus(factors, left[r][at]);
  }
#pragma GCC unroll 6
  for (size_t r = 0; r < tile_rows; ++r) sums[r].store(out[r], 0);
}

HWY_FLATTEN void multiply(const Product& product) {
  const Product local = product;  // so that the stores cannot alias its fields
  constexpr size_t depth_in_cache = 96;
  for (size_t from = 0; from < local.depth; from += depth_in_cache) {
    const size_t to = std::min(local.depth, from + depth_in_cache);
    for (size_t column = 0; column < local.columns; column += 2 * lanes) {
      for (size_t row = 0; row < local.rows; row += tile_rows)
        multiply_tile(local, row, column, from, to);
    }
  }
}

size_t places_not_below(std::span<const float> values, float threshold, uint32_t* places) {
  constexpr size_t word_bits = 64;
  const Vector bar = hn::Set(floats, threshold);
  size_t count = 0;
  size_t first = 0;
  for (; first + word_bits <= values.size(); first += word_bits) {
    uint64_t below = 0;
#pragma GCC unroll 8
    for (size_t at = 0; at < word_bits; at += lanes) {
      uint64_t bits = 0;
      hn::StoreMaskBits(floats, hn::Lt(hn::LoadU(floats, &values[first + at]), bar),
                        reinterpret_cast<uint8_t*>(&bits));
      below |= bits << at;
    }
    for (uint64_t rest = ~below; rest != 0; rest &= rest - 1) {
      places[count++] = static_cast<uint32_t>(first + std::countr_zero(rest));
    }
  }
  for (; first < values.size(); ++first) {
    if (!(values[first] < threshold)) places[count++] = static_cast<uint32_t>(first);
  }
  return count;
}

// Deals the values into piles, and bisects among the piles' greatest.
float bound_of_greatest(std::span<const float> values, size_t count) {
  constexpr size_t piles = 128;
  if (count > piles || values.size() < piles) return -std::numeric_limits<float>::infinity();
  std::array<float, piles> tops;
  Vector least = hn::LoadU(floats, values.data());
  Vector most = least;
  for (size_t pile = 0; pile < piles; pile += lanes) {
    Vector top = hn::LoadU(floats, &values[pile]);
    for (size_t at = pile + piles; at + lanes <= values.size(); at += piles) {
      top = hn::Max(top, hn::LoadU(floats, &values[at]));
    }
    hn::StoreU(top, floats, &tops[pile]);
    least = hn::Min(least, top);
    most = hn::Max(most, top);
  }
  float low = hn::GetLane(hn::MinOfLanes(floats, least));
  float high = hn::GetLane(hn::MaxOfLanes(floats, most));
  for (int round = 0; round < 8; ++round) {
    const float middle = low / 2 + high / 2;
    size_t reached = 0;
    for (size_t pile = 0; pile < piles; pile += lanes) {
      reached +=
          hn::CountTrue(floats, hn::Ge(hn::LoadU(floats, &tops[pile]), hn::Set(floats, middle)));
    }
    low = reached >= count ? middle : low;
    high = reached >= count ? high : middle;
  }
  return low;
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::kernels {

HWY_EXPORT(neighbour_mean);
HWY_EXPORT(multiply);
HWY_EXPORT(places_not_below);
HWY_EXPORT(bound_of_greatest);
HWY_EXPORT(own_target);

int64_t dispatched_target() { return HWY_DYNAMIC_DISPATCH(own_target)(); }

void neighbour_mean(const SortedGraph& graph, RowRange rows, const float* source, float weight,
                    const float* addend, float* out) {
  HWY_DYNAMIC_DISPATCH(neighbour_mean)(graph, rows, source, weight, addend, out);
}

void multiply(const Product& product) { HWY_DYNAMIC_DISPATCH(multiply)(product); }

size_t places_not_below(std::span<const float> values, float threshold, uint32_t* places) {
  return HWY_DYNAMIC_DISPATCH(places_not_below)(values, threshold, places);
}

float bound_of_greatest(std::span<const float> values, size_t count) {
  return HWY_DYNAMIC_DISPATCH(bound_of_greatest)(values, count);
}

}  // namespace antipode::kernels
#endif
