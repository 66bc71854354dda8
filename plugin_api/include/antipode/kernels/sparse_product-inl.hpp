// The product of the graph with one slab. Include it after <hwy/highway.h>, in a file that Highway
// compiles for each target.
//
// A row's terms are added in their order, so its bits do not depend on which other rows are asked
// for.
#if defined(ANTIPODE_KERNELS_SPARSE_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ANTIPODE_KERNELS_SPARSE_PRODUCT_INL
#undef ANTIPODE_KERNELS_SPARSE_PRODUCT_INL
#else
#define ANTIPODE_KERNELS_SPARSE_PRODUCT_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "antipode/kernels/columns-inl.hpp"
#include "antipode/kernels/sorted_graph.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

// A source of a product that has a line for each row of the graph.
struct DirectLines {
  static constexpr bool worth_prefetching = true;

  DirectLines from(Row origin) const { return {slab + origin * line_floats}; }
  const float* line(size_t column) const { return slab + column * line_floats; }

  const float* slab;
};

// One whose rows share a few lines.
struct SlottedLines {
  static constexpr bool worth_prefetching = false;

  SlottedLines from(Row origin) const { return {slab, slot_of + origin}; }
  const float* line(size_t column) const { return slab + slot_of[column] * line_floats; }

  const float* slab;
  const uint32_t* slot_of;
};

// As many rows as fit in eight registers hide the latency of the additions.
template <class Format>
constexpr size_t rows_at_once = std::clamp<size_t>(8 / Format::Values::vectors, 1, row_group);

// Adds to each sum the lines of its row's columns, from `next` to `end`.
template <class Format, bool prefetch, class Column, class Lines, size_t together>
HWY_INLINE void add_lines(const Column* next, const Column* end, const Lines lines,
                          typename Format::Values (&sums)[together]) {
  // Loads are the bottleneck, so columns come a word at a time.
  constexpr size_t in_word = sizeof(uint64_t) / sizeof(Column);
  for (; next < end; next += row_group) {
    uint64_t word = 0;
#pragma GCC unroll 4
    for (size_t n = 0; n < together; ++n, word >>= 8 * sizeof(Column)) {
      if (n % in_word == 0) std::memcpy(&word, next + n, sizeof word);
      if (prefetch) prefetch_line(lines.line(next[n + SparseRows::lookahead]));
      sums[n] = sums[n] + Format::load(lines.line(static_cast<Column>(word)), 0);
    }
  }
}

// Calls finish(row, the sum of its neighbours' lines), for whole groups.
template <class Format, class Lines, class Finish>
HWY_INLINE void sum_neighbours(const SparseRows graph, const RowRange groups, const Lines source,
                               Finish finish) {
  using Values = typename Format::Values;
  constexpr size_t together = rows_at_once<Format>;
  for (Row first = groups.begin; first < groups.end; first += together) {
    const size_t begin = graph.first_column(first);
    const size_t end = graph.group_starts[first / row_group + 1];
    const Lines lines = source.from(graph.origin(first));
    Values sums[together];
#pragma GCC unroll 4
    for (size_t n = 0; n < together; ++n) sums[n] = Values::filled(0);
    const uint16_t* narrow = graph.narrow_columns;
    if (narrow == nullptr) {
      const uint32_t* wide = graph.wide_columns;
      add_lines<Format, Lines::worth_prefetching>(wide + begin, wide + end, lines, sums);
    } else if (Lines::worth_prefetching && graph.outgrows_cache) {
      add_lines<Format, true>(narrow + begin, narrow + end, lines, sums);
    } else {
      add_lines<Format, false>(narrow + begin, narrow + end, lines, sums);
    }
#pragma GCC unroll 4
    for (Row n = 0; n < together; ++n) finish(first + n, sums[n]);
  }
}

// The same for scattered rows. prepare(row) comes a little before the row's turn, to prefetch.
template <class Format, class Prepare, class Finish>
HWY_INLINE void sum_neighbours(const SparseRows graph, const std::span<const Row> rows,
                               const DirectLines source, Prepare prepare, Finish finish) {
  using Values = typename Format::Values;
  const auto sum_rows = [&](const auto* columns) HWY_ATTR {
    const auto for_each_line = [&](Row row, auto visit) HWY_ATTR {
      const DirectLines lines = source.from(graph.origin(row));
      const auto* column = columns + graph.first_column(row);
      for (uint32_t left = graph.degrees[row]; left > 0; --left, column += row_group) {
        visit(lines.line(*column));
      }
    };
    for (size_t at = 0; at < rows.size(); ++at) {
      if (graph.outgrows_cache && at + 8 < rows.size()) {
        const auto* later = columns + graph.first_column(rows[at + 8]);
        for (size_t n = 0; n < SparseRows::lookahead; n += 32) prefetch_line(later + n);
        prepare(rows[at + 3]);
        for_each_line(rows[at + 3], [](const float* line) HWY_ATTR { prefetch_line(line); });
      }
      Values sum = Values::filled(0);
      for_each_line(rows[at],
                    [&](const float* line) HWY_ATTR { sum = sum + Format::load(line, 0); });
      finish(rows[at], sum);
    }
  };
  graph.narrow_columns == nullptr ? sum_rows(graph.wide_columns) : sum_rows(graph.narrow_columns);
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
