// Subspace iteration on P = QᵀQ with Chebyshev filters (Zhou et al. 2006). Lanczos can miss copies
// of a repeated value, and each component of the graph repeats the value 1.
#include "antipode/kernels/item_spectrum.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "antipode/kernels/graph_filter.hpp"
#include "antipode/kernels/instruction_set.hpp"
#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/kernels/tall_products.hpp"

namespace antipode::kernels {
namespace {

// Its matrices have a row for each item, and zero columns up to a width that products take.
class Subspace {
 public:
  Subspace(const SortedGraph& graph, size_t size, const Host& host)
      : graph_(graph),
        host_(host),
        size_(size),
        vectors_(Matrix::Zero(graph.items().size(), padded_columns(size))) {
    if (size == graph.items().size()) {
      vectors_.leftCols(size).setIdentity();
      return;
    }
    const Stream stream = host.stream("subspace", 0);
    for (Eigen::Index row = 0; row < vectors_.rows(); ++row) {
      Random random = stream.at(row);
      for (float& value : vectors_.row(row).head(size))
        value = static_cast<float>(random.word()) * 0x1p-31F - 1;
    }
  }

  // Damps the values below `cut`, and lets no other grow more than `growth` times.
  void filter(double cut, double growth) {
    const int degree =
        std::clamp(static_cast<int>(std::acosh(growth) / std::acosh(2 / cut - 1)), 1, 30);
    vectors_ = by_slabs([&](Matrix& current, const auto& times_p) {
      const auto stretch = static_cast<float>(2 / cut);
      Matrix previous = current;
      current = stretch * times_p(current) - current;
      for (int k = 1; k < degree; ++k) {
        previous = 2 * (stretch * times_p(current) - current) - previous;
        previous.swap(current);
      }
    });
  }

  // Turns the vectors into the best orthonormal ones of their span, by falling value. Returns the
  // greatest residual of the first `count`.
  float rayleigh_ritz(size_t count) {
    const Matrix images = by_slabs([](Matrix& slab, const auto& times_p) { slab = times_p(slab); });
    const Eigen::MatrixXd gram = inner_products(vectors_, vectors_, size_, host_);
    const Eigen::VectorXd scales = gram.diagonal().cwiseSqrt().cwiseInverse();
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.compute(Eigen::MatrixXd(scales.asDiagonal() * gram * scales.asDiagonal()));
    const Eigen::MatrixXd basis =
        scales.asDiagonal() * solver.eigenvectors() *
        solver.eigenvalues().cwiseMax(1e-6).cwiseSqrt().cwiseInverse().asDiagonal();
    const Eigen::MatrixXd projected = inner_products(vectors_, images, size_, host_);
    solver.compute(Eigen::MatrixXd(basis.transpose() * projected * basis));
    values_ = solver.eigenvalues().reverse().cast<float>();
    Matrix rotation = Matrix::Zero(size_, vectors_.cols());
    rotation.leftCols(size_) = (basis * solver.eigenvectors()).rowwise().reverse().cast<float>();

    vectors_ = rotated(vectors_, rotation, host_);
    const Matrix turned_images = rotated(images, rotation, host_);
    Eigen::RowVectorXf squares = Eigen::RowVectorXf::Zero(count);
    for (Eigen::Index row = 0; row < vectors_.rows(); ++row) {
      squares += (turned_images.row(row).head(count) -
                  vectors_.row(row).head(count).cwiseProduct(values_.head(count)))
                     .cwiseAbs2();
    }
    return std::sqrt(squares.maxCoeff<Eigen::PropagateNaN>());
  }

  const Matrix& vectors() const { return vectors_; }
  const Eigen::RowVectorXf& values() const { return values_; }

 private:
  // A copy of the vectors after change(some columns, the product with P).
  template <class Change>
  Matrix by_slabs(Change change) const {
    Matrix changed(vectors_.rows(), vectors_.cols());
    const Eigen::Map<const Eigen::VectorXf> roots(graph_.root_degrees() + graph_.items().begin,
                                                  vectors_.rows());
    host_.parallel_ranges(vectors_.cols(), line_floats, [&](size_t first, size_t) {
      const FlushDenormals flush;
      const SlabMatrix scratch(1, graph_.rows());
      MatrixMap items =
          map_rows(scratch.row(0, graph_.items().begin), vectors_.rows(), line_floats);
      Matrix slab = roots.cwiseInverse().asDiagonal() * vectors_.middleCols(first, line_floats);
      change(slab, [&](const Matrix& factor) {
        items = factor;
        items.bottomRows(1).setZero();  // the blank
        through_users(graph_, scratch.slab(0), scratch.slab(0));
        return items;
      });
      changed.middleCols(first, line_floats) = roots.asDiagonal() * slab;
    });
    return changed;
  }

  const SortedGraph& graph_;
  Host host_;
  size_t size_;
  Matrix vectors_;
  Eigen::RowVectorXf values_;
};

}  // namespace

ItemSpectrum item_spectrum(const SortedGraph& graph, size_t count, const Host& host) {
  const size_t items = graph.items().size();
  count = std::min(count, items);
  // The spare vectors open a gap below the wanted values. Nearly all items would start
  // ill-conditioned.
  const size_t spare_size = padded_columns(count + std::max<size_t>(count / 4, 16));
  Subspace subspace(graph, 2 * spare_size > items ? items : spare_size, host);
  constexpr int most_rounds = 300;
  for (int round = 0; round < most_rounds; ++round) {
    if (subspace.rayleigh_ritz(count) < 2e-5F) {
      return {subspace.vectors().leftCols(count), subspace.values().head(count)};
    }
    host.progress("finding singular vectors", static_cast<uint64_t>(round),
                  static_cast<uint64_t>(round) + 4);
    const double cut = std::clamp<double>(subspace.values().minCoeff(), 0.005, 0.95);
    // Until the vectors lean apart, a strong filter would make them one in single precision.
    subspace.filter(cut, round < 2 ? 1e2 : 1e4);
  }
  throw Error("the singular vectors did not converge; try another rank");
}

}  // namespace antipode::kernels
