#pragma once

#include <span>

#include "antipode/kernels/sorted_graph.hpp"
#include "antipode/matrix.hpp"

namespace antipode {

// The ridge regression of each item on all items, G (G + λ)⁻¹, applied to users' training items: a
// relative of EASE (Steck 2019) that needs no items × items matrix. G = Rᵀ D_u⁻¹ R counts the users
// that two items share, each over its degree.
class RidgeFilter {
 public:
  // λ is `ridge` times G's greatest eigenvalue.
  RidgeFilter(const Graph& graph, double ridge);

  // Fills scores[users][items] for up to GraphFilter::users_at_once users. A candidate's score is
  // its prediction over λ.
  void score(std::span<const User> users, MatrixMap scores) const;

 private:
  Graph graph_;
  kernels::SortedGraph sorted_;
  double eigenvalue_;
  double lambda_;
};

}  // namespace antipode
