#include "plugins/samplers/graph_dns/ridge_filter.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <utility>
#include <vector>

#include "antipode/kernels/graph_filter.hpp"
#include "antipode/kernels/instruction_set.hpp"

namespace antipode {
namespace {

// From above, by power iteration. No eigenvalue exceeds the greatest factor by which G stretches an
// entry of a positive vector (Collatz and Wielandt).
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

}  // namespace

RidgeFilter::RidgeFilter(const Graph& graph, double ridge)
    : graph_(graph),
      sorted_(graph),
      eigenvalue_(greatest_eigenvalue(graph)),
      lambda_(ridge * eigenvalue_) {}

// G (G + λ)⁻¹ r = r - λ (G + λ)⁻¹ r, and r is zero at the candidates. The spectrum's ends are
// known, so Chebyshev iteration solves it in a fixed number of products.
void RidgeFilter::score(std::span<const User> users, MatrixMap scores) const {
  const kernels::FlushDenormals flush;
  enum Slab { solutions, residuals, steps, means, slab_count };
  const kernels::SlabMatrix slabs(slab_count, sorted_.rows());
  const double radius = eigenvalue_ / 2;
  const double centre = lambda_ + radius;
  for (size_t n = 0; n < users.size(); ++n) {
    for (const Item item : graph_.items_of(users[n])) {
      const kernels::Row row = sorted_.row_of_item(item);
      slabs.row(residuals, row)[n] = 1;
      slabs.row(solutions, row)[n] = slabs.row(steps, row)[n] = static_cast<float>(1 / centre);
    }
  }

  const kernels::RowRange items = sorted_.items();
  double ratio = radius / centre;
  for (double error = ratio; error > 1e-4; error *= ratio) {
    kernels::through_users(sorted_, slabs.slab(steps), slabs.slab(means));
    const double before = std::exchange(ratio, 1 / (2 * centre / radius - ratio));
    const auto momentum = static_cast<float>(ratio * before);
    const auto rate = static_cast<float>(2 * ratio / radius);
    const auto lambda = static_cast<float>(lambda_);
    using Line = Eigen::Map<Eigen::Array<float, kernels::line_floats, 1>>;
    for (kernels::Row row = items.begin; row < items.end; ++row) {
      Line step(slabs.row(steps, row));
      Line residual(slabs.row(residuals, row));
      residual -=
          static_cast<float>(sorted_.degree(row)) * Line(slabs.row(means, row)) + lambda * step;
      step = momentum * step + rate * residual;
      Line(slabs.row(solutions, row)) += step;
    }
  }

  for (Item item = 0; item < graph_.items(); ++item) {
    const float* solution = slabs.row(solutions, sorted_.row_of_item(item));
    for (size_t n = 0; n < users.size(); ++n) scores(n, item) = -solution[n];
  }
}

}  // namespace antipode
