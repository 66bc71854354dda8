#include "antipode/kernels/cholesky.hpp"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cholesky.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

using Line = Full::Values;

// As many rows as fit in eight registers hide the latency of the additions.
constexpr size_t panel_rows = std::max<size_t>(8 / Line::vectors, 1);

// Takes from each of `count` rows, from `first` on, its multiples of the finished rows [from, to).
template <size_t count>
HWY_INLINE void eliminate(float* rows, size_t width, size_t first, size_t from, size_t to) {
  for (size_t column = first / line_floats * line_floats; column < width; column += line_floats) {
    Line sums[count];
#pragma GCC unroll 8
    for (size_t n = 0; n < count; ++n) sums[n] = Line::filled(0);
    for (const float* done = rows + from * width; done != rows + to * width; done += width) {
      const Line line = Line::load(done + column, 0);
#pragma GCC unroll 8
      for (size_t n = 0; n < count; ++n) sums[n] = sums[n].plus(line, done[first + n]);
    }
#pragma GCC unroll 8
    for (size_t n = 0; n < count; ++n) {
      float* out = rows + (first + n) * width + column;
      Line::load(out, 0).plus(sums[n], -1).store(out, 0);
    }
  }
}

HWY_FLATTEN bool cholesky(float* rows, size_t size, size_t width) {
  size_t eliminated = 0;
  for (size_t row = 0; row < size; ++row) {
    if (row % panel_rows == 0) {
      // A last, short panel goes row by row.
      eliminated = row + panel_rows <= size ? row : 0;
      if (eliminated > 0) eliminate<panel_rows>(rows, width, row, 0, row);
    }
    eliminate<1>(rows, width, row, eliminated, row);
    float* values = rows + row * width;
    if (!(values[row] > 0)) return false;
    const float scale = 1 / std::sqrt(values[row]);
    for (size_t line = row / line_floats; line < width / line_floats; ++line) {
      (Line::load(values, line) * scale).store(values, line);
    }
  }
  return true;
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::kernels {

HWY_EXPORT(cholesky);

bool cholesky(float* rows, size_t size, size_t width) {
  return HWY_DYNAMIC_DISPATCH(cholesky)(rows, size, width);
}

}  // namespace antipode::kernels
#endif
