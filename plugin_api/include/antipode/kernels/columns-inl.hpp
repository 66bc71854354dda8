// The building blocks of slab kernels. Include it after <hwy/highway.h>, in a file that Highway
// compiles for each target.
#if defined(ANTIPODE_KERNELS_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANTIPODE_KERNELS_COLUMNS_INL
#undef ANTIPODE_KERNELS_COLUMNS_INL
#else
#define ANTIPODE_KERNELS_COLUMNS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>

#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/kernels/sorted_graph.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, line_floats>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr size_t lanes = hn::MaxLanes(floats);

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

// bfloat16. Word w holds columns w and 16 + w, so that a shift and a mask unpack it.
struct Half {
  static constexpr size_t columns = 2 * line_floats;
  using Values = Columns<columns>;
  static constexpr hn::RebindToUnsigned<Floats> words{};
  static constexpr size_t vectors = Full::Values::vectors;

  static HWY_INLINE Values load(const float* slab, size_t row) {
    const Full::Values line = Full::load(slab, row);
    return Values::each([&](size_t n) HWY_ATTR {
      const auto both = hn::BitCast(words, line.part[n % vectors]);
      return hn::BitCast(floats, n < vectors ? hn::ShiftLeft<16>(both)
                                             : hn::And(both, hn::Set(words, 0xFFFF0000U)));
    });
  }
  static HWY_INLINE void store(const Values& values, float* slab, size_t row) {
    Full::Values::each([&](size_t n) HWY_ATTR {
      const auto half_unit = hn::Set(words, 0x8000U);  // rounds to the nearest
      const auto low = hn::Add(hn::BitCast(words, values.part[n]), half_unit);
      const auto high = hn::Add(hn::BitCast(words, values.part[vectors + n]), half_unit);
      return hn::BitCast(
          floats, hn::Or(hn::ShiftRight<16>(low), hn::And(high, hn::Set(words, 0xFFFF0000U))));
    }).store(slab, row);
  }
};

// As many rows as fit in eight registers hide the latency of the additions.
template <class Format>
constexpr size_t rows_at_once = std::clamp<size_t>(8 / Format::Values::vectors, 1, row_group);

// The sparse product: calls finish(row, the sum over its neighbours n of row place_of(n) of
// `source`), for whole groups. A row's terms are added in their order, so its bits do not depend on
// which other rows are asked for.
template <class Format, class PlaceOf, class Finish>
HWY_INLINE void sum_neighbours(const SparseRows graph, const RowRange groups, const float* source,
                               PlaceOf place_of, Finish finish) {
  using Values = typename Format::Values;
  constexpr size_t together = rows_at_once<Format>;
  for (Row first = groups.begin; first < groups.end; first += together) {
    const Row* next = graph.columns + graph.group_starts[first / row_group] + first % row_group;
    const Row* const end = graph.columns + graph.group_starts[first / row_group + 1];
    Values sums[together];
#pragma GCC unroll 4
    for (size_t n = 0; n < together; ++n) sums[n] = Values::filled(0);
    const auto add_up = [&](bool prefetch) HWY_ATTR {
      for (; next < end; next += row_group) {
#pragma GCC unroll 4
        for (size_t n = 0; n < together; ++n) {
          if (prefetch)
            __builtin_prefetch(source + place_of(next[n + SparseRows::lookahead]) * line_floats);
          sums[n] = sums[n] + Format::load(source, place_of(next[n]));
        }
      }
    };
    graph.outgrows_cache ? add_up(true) : add_up(false);
#pragma GCC unroll 4
    for (Row n = 0; n < together; ++n) finish(first + n, sums[n]);
  }
}

template <class Format, class Finish>
HWY_INLINE void sum_neighbours(const SparseRows graph, const RowRange groups, const float* source,
                               Finish finish) {
  sum_neighbours<Format>(
      graph, groups, source, [](Row row) { return row; }, finish);
}

// The same for any ascending rows.
template <class Format, class Finish>
HWY_INLINE void sum_neighbours(const SparseRows graph, const std::span<const Row> rows,
                               const float* source, Finish finish) {
  using Values = typename Format::Values;
  const auto first_column = [&](Row row) {
    return graph.columns + graph.group_starts[row / row_group] + row % row_group;
  };
  const auto add = [&](Values& sum, const Row* column)
                       HWY_ATTR { sum = sum + Format::load(source, *column); };
  // Two rows at a time. An odd one out pairs with itself.
  for (size_t at = 0; at < rows.size(); at += 2) {
    __builtin_prefetch(first_column(rows[std::min(at + 6, rows.size() - 1)]));
    __builtin_prefetch(first_column(rows[std::min(at + 7, rows.size() - 1)]));
    Row shorter = rows[std::min(at + 1, rows.size() - 1)];
    Row longer = rows[at];
    if (graph.degrees[shorter] > graph.degrees[longer]) std::swap(shorter, longer);
    const Row* of_shorter = first_column(shorter);
    const Row* of_longer = first_column(longer);
    Values short_sum = Values::filled(0);
    Values long_sum = Values::filled(0);
    size_t n = 0;
    for (; n < size_t{graph.degrees[shorter]} * row_group; n += row_group) {
      add(short_sum, of_shorter + n);
      add(long_sum, of_longer + n);
    }
    for (; n < size_t{graph.degrees[longer]} * row_group; n += row_group)
      add(long_sum, of_longer + n);
    finish(shorter, short_sum);
    if (longer != shorter) finish(longer, long_sum);
  }
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
