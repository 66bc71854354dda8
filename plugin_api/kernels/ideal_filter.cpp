#include "antipode/kernels/ideal_filter.hpp"

#include <cmath>

#include "antipode/kernels/simd.hpp"

namespace antipode::kernels {

IdealFilter::IdealFilter(const Graph& graph, const SortedGraph& sorted, const Matrix& vectors,
                         float weight, double degree_power)
    : graph_(graph),
      inward_(graph.items(), vectors.cols()),
      outward_(padded_columns(graph.items()) / product_columns,
               Matrix::Zero(vectors.cols(), product_columns)) {
  for (Item item = 0; item < graph.items(); ++item) {
    const Row row = sorted.row_of_item(item);
    const auto scale = static_cast<float>(std::pow(sorted.degree(row), degree_power));
    const auto vector = vectors.row(row - sorted.items().begin);
    inward_.row(item) = vector * (weight / scale);
    outward_[item / product_columns].col(item % product_columns) = vector.transpose() * scale;
  }
}

void IdealFilter::score(std::span<const User> users, MatrixMap scores, const Host& host) const {
  const size_t rank = inward_.cols();
  Matrix projections = Matrix::Zero(users.size(), rank);
  host.parallel_for(users.size(), [&](size_t n) {
    for (const Item item : graph_.items_of(users[n])) projections.row(n) += inward_.row(item);
  });
  host.parallel_ranges(graph_.items(), product_columns, [&](size_t begin, size_t end) {
    Matrix tile(users.size(), product_columns);
    multiply({projections.data(), rank, 1, outward_[begin / product_columns].data(),
              product_columns, tile.data(), product_columns, users.size(), rank, product_columns});
    scores.middleCols(begin, end - begin) = tile.leftCols(end - begin);
  });
}

}  // namespace antipode::kernels
