#include <vector>

#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/model.hpp"
#include "plugins/models/gf_cf/item_spectrum.hpp"

namespace antipode {

using kernels::line_floats;
using kernels::product_columns;

// Shen et al. 2021: scores R (QᵀQ + weight Di^-1/2 V Vᵀ Di^1/2).
class GraphFilter {
 public:
  static About about() {
    return {
        "gf_cf",
        "A linear and an ideal low-pass filter on the graph; no training",
        {Parameter::integer("rank", 256, "Singular vectors in the ideal filter").within(1, 2048),
         Parameter::real("weight", 0.3, "The ideal filter's weight").within(0, 1000)}};
  }

  explicit GraphFilter(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        sorted_(graph_),
        weight_(setup.real<float>("weight")),
        vectors_(leading_item_vectors(sorted_, setup.integer<size_t>("rank"), host_)) {}

  void score_all(std::span<const User> users, float* scores) const {
    MatrixMap rows = map_rows(scores, users.size(), graph_.items());
    apply_ideal_filter(users, rows);
    host_.parallel_ranges(users.size(), line_floats, [&](size_t begin, size_t end) {
      const kernels::SlabMatrix slab(1, sorted_.rows());
      for (size_t n = begin; n < end; ++n) {
        for (const Item item : graph_.items_of(users[n])) {
          slab.row(0, sorted_.row_of_item(item))[n - begin] = 1 / root_degree(item);
        }
      }
      through_users(sorted_, slab.slab(0));
      for (Item item = 0; item < graph_.items(); ++item) {
        const float* filtered = slab.row(0, sorted_.row_of_item(item));
        for (size_t n = begin; n < end; ++n)
          rows(n, item) += filtered[n - begin] * root_degree(item);
      }
    });
  }

 private:
  float root_degree(Item item) const { return sorted_.root_degrees()[sorted_.row_of_item(item)]; }
  auto vector_of(Item item) const {
    return vectors_.row(sorted_.row_of_item(item) - sorted_.items().begin);
  }

  void apply_ideal_filter(std::span<const User> users, MatrixMap& rows) const {
    const size_t rank = vectors_.cols();
    Matrix projections = Matrix::Zero(users.size(), rank);
    host_.parallel_for(users.size(), [&](size_t n) {
      for (const Item item : graph_.items_of(users[n])) {
        projections.row(n) += vector_of(item) * (weight_ / root_degree(item));
      }
    });
    host_.parallel_ranges(graph_.items(), product_columns, [&](size_t begin, size_t end) {
      Matrix panel = Matrix::Zero(rank, product_columns);
      for (auto item = static_cast<Item>(begin); item < end; ++item) {
        panel.col(item - begin) = vector_of(item).transpose() * root_degree(item);
      }
      Matrix tile(users.size(), product_columns);
      kernels::multiply({projections.data(), rank, 1, panel.data(), product_columns, tile.data(),
                         product_columns, users.size(), rank, product_columns});
      rows.middleCols(begin, end - begin) = tile.leftCols(end - begin);
    });
  }

  Host host_;
  Graph graph_;
  kernels::SortedGraph sorted_;
  float weight_;
  Matrix vectors_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::GraphFilter)
