// Subspace iteration on M = QᵀQ with Chebyshev filters (Zhou et al. 2006). Lanczos can miss copies
// of a repeated value, and each component of the graph repeats the value 1.
#include "plugins/models/gf_cf/item_spectrum.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "antipode/kernels/instruction_set.hpp"
#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/slab_matrix.hpp"

namespace antipode {
namespace {

using kernels::line_floats;

// Its matrices have a row for each item, and zero columns up to a width that products take.
class Subspace {
 public:
  Subspace(const kernels::SortedGraph& graph, size_t size, const Host& host)
      : graph_(graph),
        host_(host),
        size_(size),
        vectors_(Matrix::Zero(graph.items().size(), kernels::padded_columns(size))) {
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
    vectors_ = by_slabs([&](Matrix& current, const auto& times_m) {
      const auto stretch = static_cast<float>(2 / cut);
      Matrix previous = current;
      current = stretch * times_m(current) - current;
      for (int k = 1; k < degree; ++k) {
        previous = 2 * (stretch * times_m(current) - current) - previous;
        previous.swap(current);
      }
    });
  }

  // Turns the vectors into the best orthonormal ones of their span, by falling value. Returns the
  // greatest residual of the first `count`.
  float rayleigh_ritz(size_t count) {
    const Matrix images = by_slabs([](Matrix& slab, const auto& times_m) { slab = times_m(slab); });
    const Eigen::MatrixXd gram = inner_products(vectors_);
    const Eigen::VectorXd scales = gram.diagonal().cwiseSqrt().cwiseInverse();
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
    solver.compute(Eigen::MatrixXd(scales.asDiagonal() * gram * scales.asDiagonal()));
    const Eigen::MatrixXd basis =
        scales.asDiagonal() * solver.eigenvectors() *
        solver.eigenvalues().cwiseMax(1e-6).cwiseSqrt().cwiseInverse().asDiagonal();
    solver.compute(Eigen::MatrixXd(basis.transpose() * inner_products(images) * basis));
    values_ = solver.eigenvalues().reverse().cast<float>();
    Matrix rotation = Matrix::Zero(size_, vectors_.cols());
    rotation.leftCols(size_) = (basis * solver.eigenvectors()).rowwise().reverse().cast<float>();

    vectors_ = rotated(vectors_, rotation);
    const Matrix turned_images = rotated(images, rotation);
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
  // A copy of the vectors after change(some columns, the product with M).
  template <class Change>
  Matrix by_slabs(Change change) const {
    Matrix changed(vectors_.rows(), vectors_.cols());
    const Eigen::Map<const Eigen::VectorXf> roots(graph_.root_degrees() + graph_.items().begin,
                                                  vectors_.rows());
    host_.parallel_ranges(vectors_.cols(), line_floats, [&](size_t first, size_t) {
      const kernels::FlushDenormals flush;
      const kernels::SlabMatrix scratch(1, graph_.rows());
      MatrixMap items =
          map_rows(scratch.row(0, graph_.items().begin), vectors_.rows(), line_floats);
      Matrix slab = roots.cwiseInverse().asDiagonal() * vectors_.middleCols(first, line_floats);
      change(slab, [&](const Matrix& factor) {
        items = factor;
        through_users(graph_, scratch.slab(0));
        return items;
      });
      changed.middleCols(first, line_floats) = roots.asDiagonal() * slab;
    });
    return changed;
  }

  Eigen::MatrixXd inner_products(const Matrix& others) const {
    const size_t width = vectors_.cols();
    const size_t rows = vectors_.rows();
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(size_, size_);
    host_.parallel_ranges(size_, 48, [&](size_t begin, size_t end) {
      constexpr size_t depth = 256;
      Matrix part(end - begin, width);
      for (size_t row = 0; row < rows; row += depth) {
        kernels::multiply({&vectors_(row, begin), 1, width, &others(row, 0), width, part.data(),
                           width, end - begin, std::min(depth, rows - row), width});
        sums.middleCols(begin, end - begin) += part.leftCols(size_).transpose().cast<double>();
      }
    });
    return sums;
  }

  Matrix rotated(const Matrix& columns, const Matrix& rotation) const {
    const size_t width = columns.cols();
    Matrix result(columns.rows(), width);
    host_.parallel_ranges(columns.rows(), 96, [&](size_t begin, size_t end) {
      kernels::multiply({&columns(begin, 0), width, 1, rotation.data(), width, &result(begin, 0),
                         width, end - begin, size_, width});
    });
    return result;
  }

  const kernels::SortedGraph& graph_;
  Host host_;
  size_t size_;
  Matrix vectors_;
  Eigen::RowVectorXf values_;
};

}  // namespace

void through_users(const kernels::SortedGraph& graph, float* slab) {
  std::fill_n(slab + (graph.rows() - 1) * line_floats, line_floats, 0.0F);  // the blank
  kernels::neighbour_mean(graph, graph.users(), slab, 0, slab, slab);
  kernels::neighbour_mean(graph, graph.items(), slab, 0, slab, slab);
}

Matrix leading_item_vectors(const kernels::SortedGraph& graph, size_t count, const Host& host) {
  const size_t items = graph.items().size();
  count = std::min(count, items);
  // The spare vectors open a gap below the wanted values. Nearly all items would start
  // ill-conditioned.
  const size_t spare_size = kernels::padded_columns(count + std::max<size_t>(count / 4, 16));
  Subspace subspace(graph, 2 * spare_size > items ? items : spare_size, host);
  constexpr int most_rounds = 300;
  for (int round = 0; round < most_rounds; ++round) {
    if (subspace.rayleigh_ritz(count) < 2e-5F) return subspace.vectors().leftCols(count);
    host.progress("finding singular vectors", static_cast<uint64_t>(round),
                  static_cast<uint64_t>(round) + 4);
    const double cut = std::clamp<double>(subspace.values().minCoeff(), 0.005, 0.95);
    // Until the vectors lean apart, a strong filter would make them one in single precision.
    subspace.filter(cut, round < 2 ? 1e2 : 1e4);
  }
  throw Error("the singular vectors did not converge; try another rank");
}

}  // namespace antipode
