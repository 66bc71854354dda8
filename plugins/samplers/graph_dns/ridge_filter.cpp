#include "plugins/samplers/graph_dns/ridge_filter.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <utility>
#include <vector>

#include "antipode/kernels/instruction_set.hpp"
#include "antipode/kernels/simd.hpp"

namespace antipode {

// Power iteration. No eigenvalue exceeds the greatest factor by which G stretches an entry of a
// positive vector (Collatz and Wielandt).
double greatest_eigenvalue(const Graph& graph) {
  std::vector<double> items(graph.items(), 1);
  std::vector<double> users(graph.users());
  double bound = 1;
  for (int round = 0; round < 40; ++round) {
    for (User user = 0; user < graph.users(); ++user) {
      double sum = 0;
      for (const Item item : graph.items_of(user)) sum += items[item];
      users[user] = sum / bound / graph.degree(user);
    }
    double stretch = 0;
    for (Item item = 0; item < graph.items(); ++item) {
      double sum = 0;
      for (const User user : graph.users_of(item)) sum += users[user];
      stretch = std::max(stretch, sum / items[item]);
      items[item] = sum;
    }
    bound *= stretch;
  }
  return bound;
}

RidgeFilter::RidgeFilter(const Graph& graph, const kernels::SortedGraph& sorted, double eigenvalue,
                         double ridge)
    : graph_(graph),
      sorted_(sorted),
      eigenvalue_(eigenvalue),
      lambda_(ridge * eigenvalue),
      solution_(1, sorted.rows()),
      residual_(1, sorted.rows()),
      step_(1, sorted.rows()),
      means_(1, sorted.rows()) {}

// G (G + λ)⁻¹ r = r - λ (G + λ)⁻¹ r, and r is zero at the candidates. The spectrum's ends are
// known, so Chebyshev iteration solves it in a fixed number of products.
void RidgeFilter::solve(UserRange users) {
  const kernels::FlushDenormals flush;
  const kernels::RowRange items = sorted_.items();
  const double radius = eigenvalue_ / 2;
  const double centre = lambda_ + radius;
  for (const kernels::SlabMatrix* matrix : {&solution_, &residual_, &step_}) {
    std::fill(matrix->row(0, items.begin), matrix->row(0, items.end), 0.0F);
  }
  for (size_t n = 0; n < users.size(); ++n) {
    for (const Item item : graph_.items_of(users.begin + static_cast<User>(n))) {
      const kernels::Row row = sorted_.row_of_item(item);
      residual_.row(0, row)[n] = 1;
      solution_.row(0, row)[n] = step_.row(0, row)[n] = static_cast<float>(1 / centre);
    }
  }

  double ratio = radius / centre;
  for (double error = ratio; error > 1e-4; error *= ratio) {
    kernels::neighbour_mean(sorted_, sorted_.users(), step_.slab(0), 0, means_.slab(0),
                            means_.slab(0));
    kernels::neighbour_mean(sorted_, items, means_.slab(0), 0, means_.slab(0), means_.slab(0));
    const double before = std::exchange(ratio, 1 / (2 * centre / radius - ratio));
    const auto momentum = static_cast<float>(ratio * before);
    const auto rate = static_cast<float>(2 * ratio / radius);
    const auto lambda = static_cast<float>(lambda_);
    using Line = Eigen::Map<Eigen::Array<float, users_at_once, 1>>;
    for (kernels::Row row = items.begin; row < items.end; ++row) {
      Line step(step_.row(0, row));
      Line residual(residual_.row(0, row));
      residual -=
          static_cast<float>(sorted_.degree(row)) * Line(means_.row(0, row)) + lambda * step;
      step = momentum * step + rate * residual;
      Line(solution_.row(0, row)) += step;
    }
  }
}

}  // namespace antipode
