// Polynomials of P = QᵀQ, where R is the user × item matrix and Q = Du^-½ R Di^-½.
#pragma once

#include <span>
#include <vector>

#include "antipode/host.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/kernels/sorted_graph.hpp"
#include "antipode/matrix.hpp"

namespace antipode::kernels {

// One slab of a random walk from the items to the users and back. That is P times some vectors over
// the items, if they are divided by the root degree before and after. `out` may be `source`. Its
// users' rows are scratch.
void through_users(const SortedGraph& graph, const float* source, float* out);

// A step of a recurrence on vectors over the items. The next is the sum of these multiples.
struct FilterStep {
  float product;  // of P times the current vector
  float current;
  float previous;
  float signal;  // of the vector that is being filtered
};

// A polynomial f scores the items for a user with the row r as d^β ⊙ f(P) (r ⊙ d^-β), where d is
// the items' degrees. The sorted graph must outlive the filter.
class GraphFilter {
 public:
  static constexpr size_t users_at_once = line_floats;

  // f(P) = P, and β = 0.
  static GraphFilter linear(const Graph& graph, const SortedGraph& sorted);
  // f(P) = Σ_k coefficients[k] T_k(I - 2P), where T_k are Chebyshev's polynomials and k reaches at
  // least 1. β is `degree_power`.
  static GraphFilter chebyshev(const Graph& graph, const SortedGraph& sorted,
                               std::span<const double> coefficients, double degree_power);

  // Adds to scores[users][items]: for up to users_at_once on the calling thread, or for any number
  // on the host's. A user's bits do not depend on the other users.
  void add_scores(std::span<const User> users, MatrixMap scores) const;
  void add_scores(std::span<const User> users, MatrixMap scores, const Host& host) const;

 private:
  GraphFilter(const Graph& graph, const SortedGraph& sorted, double degree_power, float first,
              std::vector<FilterStep> steps);

  void add_signal(std::span<const User> users, float weight, float* slab) const;

  Graph graph_;
  const SortedGraph* sorted_;
  std::vector<float> scales_;  // d^(β + ½), by item
  float first_;                // the recurrence starts from this multiple of the signal
  std::vector<FilterStep> steps_;
};

// The coefficients of ChebyCF's low-pass filter (Kim et al. 2025). It falls from 1 at the greatest
// eigenvalue of P to 0 at the least, with a plateau at ½ that widens with `flatness`.
std::vector<double> plateau_coefficients(size_t order, double flatness);

}  // namespace antipode::kernels
