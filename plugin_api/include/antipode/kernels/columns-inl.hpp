// The building blocks of slab kernels. Include it after <hwy/highway.h>, in a file that Highway
// compiles for each target.
#if defined(ANTIPODE_KERNELS_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANTIPODE_KERNELS_COLUMNS_INL
#undef ANTIPODE_KERNELS_COLUMNS_INL
#else
#define ANTIPODE_KERNELS_COLUMNS_INL
#endif

#include <hwy/highway.h>

#include <cfloat>

#include "antipode/kernels/slab_matrix.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, line_floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr size_t lanes = hn::MaxLanes(floats);

HWY_INLINE void prefetch_line(const void* line) {
  __builtin_prefetch(line);
  asm volatile("");  // or GCC drops a caller that does nothing else
}

// A slab's row, in registers.
template <size_t count>
struct Columns {
  static constexpr size_t vectors = count / lanes;
  Vector part[vectors];

  template <class Make>
  static HWY_INLINE Columns each(Make make) {
    Columns result;
#pragma GCC unroll 8
    for (size_t n = 0; n < vectors; ++n) result.part[n] = make(n);
    return result;
  }
  static HWY_INLINE Columns filled(float value) {
    return each([&](size_t) HWY_ATTR { return hn::Set(floats, value); });
  }
  // Row `row` of a slab of floats.
  static HWY_INLINE Columns load(const float* slab, size_t row) {
    return each([&](size_t n)
                    HWY_ATTR { return hn::LoadU(floats, slab + row * count + n * lanes); });
  }
  static HWY_INLINE void prefetch(const float* slab, size_t row) {
    for (size_t at = 0; at < count; at += line_floats) prefetch_line(slab + row * count + at);
  }
  HWY_INLINE void store(float* slab, size_t row) const {
#pragma GCC unroll 8
    for (size_t n = 0; n < vectors; ++n)
      hn::StoreU(part[n], floats, slab + row * count + n * lanes);
  }

  HWY_INLINE Columns operator+(const Columns& other) const {
    return each([&](size_t n) HWY_ATTR { return hn::Add(part[n], other.part[n]); });
  }
  HWY_INLINE Columns operator*(const Columns& other) const {
    return each([&](size_t n) HWY_ATTR { return hn::Mul(part[n], other.part[n]); });
  }
  HWY_INLINE Columns operator/(const Columns& other) const {
    return each([&](size_t n) HWY_ATTR { return hn::Div(part[n], other.part[n]); });
  }
  HWY_INLINE Columns operator*(float factor) const { return *this * filled(factor); }
  // this + a * b
  HWY_INLINE Columns plus(const Columns& a, const Columns& b) const {
    return each([&](size_t n) HWY_ATTR { return hn::MulAdd(a.part[n], b.part[n], part[n]); });
  }
  HWY_INLINE Columns plus(const Columns& a, float b) const { return plus(a, filled(b)); }
  HWY_INLINE Columns root() const {
    return each([&](size_t n) HWY_ATTR { return hn::Sqrt(part[n]); });
  }
  HWY_INLINE float sum() const {
    Vector total = part[0];
    for (size_t n = 1; n < vectors; ++n) total = hn::Add(total, part[n]);
    return hn::GetLane(hn::SumOfLanes(floats, total));
  }
};

// The two ways to keep a slab's row in one cache line.
struct Full {
  static constexpr size_t columns = line_floats;
  using Values = Columns<columns>;

  static HWY_INLINE Values load(const float* slab, size_t row) { return Values::load(slab, row); }
  static HWY_INLINE void store(const Values& values, float* slab, size_t row) {
    values.store(slab, row);
  }
};

// bfloat16. Word w holds columns w and 16 + w, and a shift unpacks the first. The second needs no
// unpacking: its half is rounded so that the whole word, read as a float, is nearest to it.
struct Half {
  static constexpr size_t columns = 2 * line_floats;
  using Values = Columns<columns>;
  static constexpr hn::RebindToUnsigned<Floats> words{};
  static constexpr size_t vectors = Full::Values::vectors;

  static HWY_INLINE Values load(const float* slab, size_t row) {
    const Full::Values line = Full::load(slab, row);
    return Values::each([&](size_t n) HWY_ATTR {
      const auto both = hn::BitCast(words, line.part[n % vectors]);
      return n < vectors ? hn::BitCast(floats, hn::ShiftLeft<16>(both)) : line.part[n % vectors];
    });
  }
  static HWY_INLINE void store(const Values& values, float* slab, size_t row) {
    Full::Values::each([&](size_t n) HWY_ATTR {
      const auto half_unit = hn::Set(words, 0x8000U);  // rounds to the nearest
      const auto low = hn::ShiftRight<16>(hn::Add(hn::BitCast(words, values.part[n]), half_unit));
      // A zero has nothing to borrow from. It becomes a denormal, which the kernels read as zero.
      const Vector second = values.part[vectors + n];
      const auto borrowed = hn::IfThenZeroElse(
          hn::RebindMask(words, hn::Lt(hn::Abs(second), hn::Set(floats, FLT_MIN))), low);
      const auto high = hn::Sub(hn::Add(hn::BitCast(words, second), half_unit), borrowed);
      return hn::BitCast(floats, hn::Or(low, hn::And(high, hn::Set(words, 0xFFFF0000U))));
    }).store(slab, row);
  }
};

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
