#include "plugins/samplers/diffusion/heat_kernel.hpp"

#include <algorithm>
#include <cmath>

#include "antipode/kernels/instruction_set.hpp"
#include "antipode/kernels/simd.hpp"

namespace antipode {

using kernels::line_floats;
using kernels::Row;

HeatKernel::HeatKernel(const kernels::SortedGraph& graph, double tau)
    : graph_(graph), term_(1, graph.rows()), rows_(1, graph.rows()) {
  // P's rows sum to 1, so the weight left out bounds the error: below a float's precision.
  double left = 1;
  for (double weight = std::exp(-tau); left > 5e-8;
       weight *= tau / static_cast<double>(weights_.size())) {
    weights_.push_back(static_cast<float>(weight));
    left -= weight;
  }
}

void HeatKernel::take_rows(std::span<const Row> nodes) {
  const kernels::FlushDenormals flush;
  float* term = term_.slab(0);
  float* rows = rows_.slab(0);
  std::fill_n(term, graph_.rows() * line_floats, 0.0F);
  std::fill_n(rows, graph_.rows() * line_floats, 0.0F);
  // D H is symmetric, so row n of H is D times column n, over the degree of n.
  for (size_t n = 0; n < nodes.size(); ++n)
    term_.row(0, nodes[n])[n] = graph_.inverse_degrees()[nodes[n]];
  bool on_items = graph_.items().contains(nodes.front());
  for (size_t power = 0; power < weights_.size(); ++power, on_items = !on_items) {
    const kernels::RowRange range = side(on_items);
    if (power > 0) kernels::neighbour_mean(graph_, range, term, 0, term, term);
    const float weight = weights_[power];
    for (size_t at = range.begin * line_floats; at < range.end * line_floats; ++at) {
      rows[at] += weight * term[at];
    }
  }
  for (Row row = 0; row < graph_.rows(); ++row) {
    const auto degree = static_cast<float>(graph_.degree(row));
    for (float& value : std::span(rows_.row(0, row), line_floats)) value *= degree;
  }
}

std::array<double, line_floats> HeatKernel::squared_lengths() const {
  std::array<double, line_floats> sums{};
  for (Row row = 0; row < graph_.rows(); ++row) {
    const float* values = rows_.row(0, row);
    for (size_t n = 0; n < line_floats; ++n) sums[n] += double{values[n]} * values[n];
  }
  return sums;
}

// H times the rows, by Horner's rule. Even powers of P take the items' part to the items, and odd
// powers the users' part.
const float* HeatKernel::products_with_items() {
  const kernels::FlushDenormals flush;
  float* sum = term_.slab(0);
  std::fill_n(sum, graph_.rows() * line_floats, 0.0F);
  for (size_t power = weights_.size(); power-- > 0;) {
    kernels::neighbour_mean(graph_, side(power % 2 == 0), sum, weights_[power], rows_.slab(0), sum);
  }
  return sum;
}

}  // namespace antipode
