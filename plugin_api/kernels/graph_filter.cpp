#include "antipode/kernels/graph_filter.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "antipode/kernels/simd.hpp"
#include "kernels/filter_step.hpp"

namespace antipode::kernels {

void through_users(const SortedGraph& graph, const float* source, float* out) {
  neighbour_mean(graph, graph.users(), source, 0, out, out);
  neighbour_mean(graph, graph.items(), out, 0, out, out);
}

GraphFilter::GraphFilter(const Graph& graph, const SortedGraph& sorted, double degree_power,
                         float first, std::vector<FilterStep> steps)
    : graph_(graph), sorted_(&sorted), first_(first), steps_(std::move(steps)) {
  for (Item item = 0; item < graph.items(); ++item) {
    const double degree = graph.degree(graph.node_of(item));
    scales_.push_back(static_cast<float>(std::sqrt(degree) * std::pow(degree, degree_power)));
  }
}

GraphFilter GraphFilter::linear(const Graph& graph, const SortedGraph& sorted) {
  return {graph, sorted, 0, 1, {{1, 0, 0, 0}}};
}

// Clenshaw's recurrence, b_k = a_k x + 2 (I - 2P) b_(k+1) - b_(k+2), whose last step lacks the
// factor 2.
GraphFilter GraphFilter::chebyshev(const Graph& graph, const SortedGraph& sorted,
                                   std::span<const double> coefficients, double degree_power) {
  std::vector<FilterStep> steps;
  for (size_t k = coefficients.size() - 1; k-- > 0;) {
    const float factor = k == 0 ? 1 : 2;
    steps.push_back({-2 * factor, factor, -1, static_cast<float>(coefficients[k])});
  }
  return {graph, sorted, degree_power, static_cast<float>(coefficients.back()), std::move(steps)};
}

void GraphFilter::add_signal(std::span<const User> users, float weight, float* slab) const {
  for (size_t n = 0; n < users.size(); ++n) {
    for (const Item item : graph_.items_of(users[n])) {
      slab[sorted_->row_of_item(item) * line_floats + n] += weight / scales_[item];
    }
  }
}

void GraphFilter::add_scores(std::span<const User> users, MatrixMap scores) const {
  const SlabMatrix slabs(2, sorted_->rows());
  float* current = slabs.slab(0);
  float* previous = slabs.slab(1);
  add_signal(users, first_, current);
  for (const FilterStep& step : steps_) {
    filter_step(*sorted_, step, current, previous);
    std::swap(current, previous);
    add_signal(users, step.signal, current);
  }
  for (Item item = 0; item < graph_.items(); ++item) {
    const float* filtered = current + sorted_->row_of_item(item) * line_floats;
    const float scale = scales_[item];
    for (size_t n = 0; n < users.size(); ++n) scores(n, item) += filtered[n] * scale;
  }
}

void GraphFilter::add_scores(std::span<const User> users, MatrixMap scores,
                             const Host& host) const {
  host.parallel_ranges(users.size(), users_at_once, [&](size_t begin, size_t end) {
    add_scores(users.subspan(begin, end - begin),
               map_rows(&scores(begin, 0), end - begin, graph_.items()));
  });
}

// As in the authors' code, the targets are taken at the extrema of T_order, and interpolated as if
// they lay at the roots of T_(order + 1).
std::vector<double> plateau_coefficients(size_t order, double flatness) {
  using std::numbers::pi;
  const auto last = static_cast<double>(order);
  std::vector<double> coefficients(order + 1);
  for (size_t point = 0; point <= order; ++point) {
    const auto j = static_cast<double>(point);
    // As a sine, the middle one is exactly 0. A small power would magnify a rounding error.
    const double extremum = std::sin((j / last - 0.5) * pi);
    const double target = (1 - std::copysign(std::pow(std::abs(extremum), flatness), extremum)) / 2;
    const double angle = (last - j + 0.5) * pi / (last + 1);
    for (size_t k = 0; k <= order; ++k) {
      coefficients[k] += 2 / (last + 1) * target * std::cos(static_cast<double>(k) * angle);
    }
  }
  coefficients[0] /= 2;
  return coefficients;
}

}  // namespace antipode::kernels
