#pragma once

#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/kernels/sorted_graph.hpp"
#include "antipode/network/measure.hpp"

namespace antipode {

// Below, G = Rᵀ D_u⁻¹ R counts the users that two items share, each over its degree.

// G's greatest eigenvalue, from above.
double greatest_eigenvalue(const Graph& graph);

// The ridge regression of each item on all items, G (G + λ)⁻¹, applied to users' training items: a
// relative of EASE (Steck 2019) that needs no items × items matrix. One thread's working memory.
class RidgeFilter {
 public:
  static constexpr size_t users_at_once = kernels::line_floats;
  static uint64_t bytes(const Graph& graph) {
    return uint64_t{graph.nodes()} * users_at_once * sizeof(float) * 4;
  }

  // λ is `ridge` times `eigenvalue`.
  RidgeFilter(const Graph& graph, const kernels::SortedGraph& sorted, double eigenvalue,
              double ridge);

  void solve(UserRange users);
  // For the n-th of those users and one of its candidates, over λ.
  float prediction(size_t n, Item item) const {
    return -solution_.row(0, sorted_.row_of_item(item))[n];
  }

 private:
  Graph graph_;
  const kernels::SortedGraph& sorted_;
  double eigenvalue_;
  double lambda_;
  kernels::SlabMatrix solution_;
  kernels::SlabMatrix residual_;
  kernels::SlabMatrix step_;
  kernels::SlabMatrix means_;
};

}  // namespace antipode
