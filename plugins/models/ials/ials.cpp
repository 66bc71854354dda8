#include <Eigen/Eigenvalues>
#include <cmath>

#include "antipode/kernels/instruction_set.hpp"
#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/tall_products.hpp"
#include "antipode/model.hpp"
#include "plugins/models/ials/row_solver.hpp"

namespace antipode {

// Hu et al. 2008, as Rendle et al. 2022 state it. With s a dot product and α `unobserved_weight`,
// it minimises
//
//   Σ_pairs (s - 1)² + α Σ_all s² + l2 Σ_nodes (degree + α · the other side's size) |e|².
class Ials {
 public:
  static About about() {
    return {"ials",
            "Matrix factorisation by alternating least squares over all pairs; no sampler",
            {Parameter::integer("dim", 64, "Length of an embedding")
                 .within(1, 2048)
                 .usually_logarithmic(32, 512),
             Parameter::real("unobserved_weight", 0.003, "How strongly every score is drawn to 0")
                 .within(0, 1000)
                 .usually_logarithmic(0.001, 0.1),
             Parameter::real("l2", 0.02, "The penalty on an embedding, for each of its pairs")
                 .within(1e-6, 1000)
                 .usually_logarithmic(0.002, 0.05),
             Parameter::integer("sweeps", 16, "Times that it solves for all users, then all items")
                 .within(1, 1000)}};
  }

  explicit Ials(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        dim_(setup.integer<uint32_t>("dim")),
        unobserved_weight_(setup.real("unobserved_weight")),
        l2_(setup.real("l2")),
        users_(Matrix::Zero(graph_.users(), kernels::padded_columns(dim_))),
        items_(Matrix::Zero(graph_.items(), users_.cols())) {
    // One run stands for all seeds, so none of them may count.
    const Stream stream = host_.stream("first weights", 0);
    host_.parallel_for(graph_.items(), [&](size_t item) {
      Random random = stream.at(item);
      for (float& value : items_.row(item).head(dim_)) {
        value = static_cast<float>(0.1 / std::sqrt(dim_) * random.normal());
      }
    });
    const auto sweeps = setup.integer<uint64_t>("sweeps");
    for (uint64_t sweep = 0; sweep < sweeps; ++sweep) {
      const auto report = [&] { host_.progress("sweep", sweep + 1, sweeps); };
      solve(users_, items_, &Graph::items_of, report);
      solve(items_, users_, &Graph::users_of, report);
    }
  }

  Shape shape() const { return {dim_, 0}; }

  void gather(int32_t /*layer*/, std::span<const Node> nodes, MatrixMap rows) const {
    for (size_t n = 0; n < nodes.size(); ++n) {
      const Node node = nodes[n];
      rows.row(n) =
          (node < graph_.users() ? users_.row(node) : items_.row(node - graph_.users())).head(dim_);
    }
  }

 private:
  // Turns the embeddings so that EᵀE is diagonal, and returns that diagonal.
  Eigen::RowVectorXd turn_to_axes(Matrix& embeddings) const {
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
        kernels::inner_products(embeddings, embeddings, dim_, host_));
    Matrix rotation = Matrix::Zero(dim_, embeddings.cols());
    rotation.leftCols(dim_) = solver.eigenvectors().rowwise().reverse().cast<float>();
    embeddings = kernels::rotated(embeddings, rotation, host_);
    return solver.eigenvalues().reverse().cwiseMax(0);
  }

  // The exact minimum over one side. Turning the other side first changes no resulting score, and
  // lets a node with few neighbours solve a system of only their number.
  template <class NeighboursOf, class Report>
  void solve(Matrix& side, Matrix& others, NeighboursOf neighbours_of, Report report) const {
    const Eigen::RowVectorXd unobserved = unobserved_weight_ * turn_to_axes(others);
    const double unobserved_pairs = unobserved_weight_ * static_cast<double>(others.rows());
    host_.parallel_ranges(side.rows(), 128, [&](size_t begin, size_t end) {
      report();
      const kernels::FlushDenormals flush;
      RowSolver solver(others, dim_);
      Eigen::RowVectorXf diagonal;
      for (auto row = static_cast<uint32_t>(begin); row < end; ++row) {
        const auto neighbours = (graph_.*neighbours_of)(row);
        const double penalty = l2_ * (static_cast<double>(neighbours.size()) + unobserved_pairs);
        diagonal = (unobserved.array() + penalty).cast<float>();
        solver.solve(neighbours, diagonal, map_rows(&side(row, 0), 1, dim_));
      }
    });
  }

  Host host_;
  Graph graph_;
  uint32_t dim_;
  double unobserved_weight_;
  double l2_;
  Matrix users_;  // both have zero columns up to a width that products take
  Matrix items_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::Ials)
