#pragma once

#include <array>
#include <span>
#include <vector>

#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/kernels/sorted_graph.hpp"

namespace antipode {

// H = exp(-tau (I - P)) with P = D^-1 A, as the series of P^k with Poisson weights. It works on
// line_floats vectors at a time, a column each, by the rows of the sorted graph.
//
// The graph is bipartite, so each term lives on one side of it and costs half a product.
class HeatKernel {
 public:
  HeatKernel(const kernels::SortedGraph& graph, double tau);

  // Computes the rows of H for some nodes of one side.
  void take_rows(std::span<const kernels::Row> nodes);
  // The squared lengths of those rows.
  std::array<double, kernels::line_floats> squared_lengths() const;
  // Their dot products with each item's row of H.
  const float* products_with_items();

 private:
  kernels::RowRange side(bool items) const { return items ? graph_.items() : graph_.users(); }

  const kernels::SortedGraph& graph_;
  std::vector<float> weights_;
  kernels::SlabMatrix term_;
  kernels::SlabMatrix rows_;
};

}  // namespace antipode
