#pragma once

#include <span>
#include <vector>

#include "antipode/host.hpp"
#include "antipode/kernels/sorted_graph.hpp"
#include "antipode/matrix.hpp"

namespace antipode::kernels {

// The ideal low-pass filter. It scores the items for a user with the row r as
// weight · d^β ⊙ V Vᵀ (r ⊙ d^-β), where d is the items' degrees and β is `degree_power`.
class IdealFilter {
 public:
  // V is `vectors`: at least one column of an ItemSpectrum.
  IdealFilter(const Graph& graph, const SortedGraph& sorted, const Matrix& vectors, float weight,
              double degree_power);

  // Fills scores[users][items].
  void score(std::span<const User> users, MatrixMap scores, const Host& host) const;

 private:
  Graph graph_;
  Matrix inward_;                // weight · d^-β ⊙ V, by item
  std::vector<Matrix> outward_;  // (d^β ⊙ V)ᵀ, in panels of product_columns items
};

}  // namespace antipode::kernels
