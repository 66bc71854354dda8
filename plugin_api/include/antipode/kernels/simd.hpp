// Kernels on the best instruction set of the machine. Each runs on the calling thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "antipode/kernels/sorted_graph.hpp"

namespace antipode::kernels {

// One slab of a random walk's step: for each row of some whole groups, out = the mean of `source`
// over the row's neighbours + weight * addend. The graph is bipartite, so over one side `out` may
// be `source`.
void neighbour_mean(const SortedGraph& graph, RowRange rows, const float* source, float weight,
                    const float* addend, float* out);

// A dense product's width is a multiple of this.
inline constexpr size_t product_columns = 32;

constexpr size_t padded_columns(size_t columns) {
  return (columns + product_columns - 1) / product_columns * product_columns;
}

// out = left * right. An entry's bits depend on its row of `left` and column of `right` alone.
struct Product {
  const float* left;  // [rows][depth], by the two strides, so it may be a transpose
  size_t left_row_stride;
  size_t left_depth_stride;
  const float* right;  // [depth][columns]
  size_t right_stride;
  float* out;  // [rows][columns]
  size_t out_stride;
  size_t rows;
  size_t depth;
  size_t columns;
};
void multiply(const Product& product);

// Writes the places of the values that are not below `threshold`, as a NaN is not, and counts them.
size_t places_not_below(std::span<const float> values, float threshold, uint32_t* places);

// A number that at least `count` values are not below. It is close to the greatest such number
// where `count` is small and the values are many, and may otherwise be minus infinity.
float bound_of_greatest(std::span<const float> values, size_t count);

}  // namespace antipode::kernels
