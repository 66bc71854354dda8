// The inverse is Gauss-Jordan elimination in its symmetric form, the sweep operator (Goodnight
// 1979), on tiles. With A_kk = UᵀU and W_j = U⁻ᵀ A_kj, sweeping tile k sets
//
//   A_ij -= W_iᵀ W_j,   A_kj = U⁻¹ W_j,   A_kk = -U⁻¹ U⁻ᵀ.
//
// Sweeping each tile once leaves -A⁻¹. That takes size³ operations, as Cholesky's method does, and
// nearly all are equal products that do not depend on each other.
#include "plugins/models/ease/symmetric_matrix.hpp"

#include <optional>
#include <vector>

#include "antipode/kernels/cholesky.hpp"
#include "antipode/kernels/instruction_set.hpp"
#include "antipode/kernels/simd.hpp"

namespace antipode {
namespace {

// out = leftᵀ right
void multiply_tiles(const float* left, const float* right, float* out) {
  kernels::multiply(
      {left, 1, tile_size, right, tile_size, out, tile_size, tile_size, tile_size, tile_size});
}

// U⁻ᵀ, where the tile is UᵀU.
std::optional<Matrix> whitening_of(MatrixMap tile) {
  const kernels::FlushDenormals flush;
  Matrix rows(tile_size, 2 * tile_size);
  rows << tile, Matrix::Identity(tile_size, tile_size);
  if (!kernels::cholesky(rows.data(), tile_size, 2 * tile_size)) return std::nullopt;
  return rows.rightCols(tile_size);
}

}  // namespace

SymmetricMatrix::SymmetricMatrix(size_t size, float diagonal)
    : tiles_across_((size + tile_size - 1) / tile_size),
      tiles_(tiles_across_ * (tiles_across_ + 1) / 2, tile_size, tile_size) {
  for (size_t k = 0; k < tiles_across_; ++k) tile(k, k).diagonal().setConstant(diagonal);
}

void SymmetricMatrix::copy_row(size_t row, size_t first, std::span<float> out) const {
  if (first >= first_stored(row)) {
    std::copy_n(&stored(row, first), out.size(), out.begin());
    return;
  }
  const float* column = &stored(first, row);
  for (size_t n = 0; n < out.size(); ++n) out[n] = column[n * tile_size];
}

bool SymmetricMatrix::invert(const Host& host) {
  const kernels::SlabMatrix whitened(tiles_across_, tile_size, tile_size);
  for (size_t pivot = 0; pivot < tiles_across_; ++pivot) {
    const std::optional<Matrix> whitening = whitening_of(tile(pivot, pivot));
    if (!whitening) return false;
    sweep_cross(pivot, *whitening, whitened, host);
    sweep_rest(pivot, whitened, host);
  }
  host.parallel_for(tiles_across_, [&](size_t column) {
    for (size_t row = 0; row <= column; ++row) tile(row, column) *= -1;
  });
  return true;
}

// The tiles in the pivot's row and column. It leaves each W_j in `whitened`.
void SymmetricMatrix::sweep_cross(size_t pivot, const Matrix& whitening,
                                  const kernels::SlabMatrix& whitened, const Host& host) {
  const Matrix transposed = whitening.transpose();
  host.parallel_for(tiles_across_, [&](size_t other) {
    const kernels::FlushDenormals flush;
    MatrixMap crossed = tile(std::min(pivot, other), std::max(pivot, other));
    float* w = whitened.slab(other);
    if (other == pivot) {
      crossed.setZero();
      subtract_product(whitening.data(), whitening.data(), crossed.data());
    } else if (other > pivot) {
      multiply_tiles(transposed.data(), crossed.data(), w);
      multiply_tiles(whitening.data(), w, crossed.data());
    } else {
      crossed.transposeInPlace();
      multiply_tiles(transposed.data(), crossed.data(), w);
      multiply_tiles(w, whitening.data(), crossed.data());
    }
  });
}

void SymmetricMatrix::sweep_rest(size_t pivot, const kernels::SlabMatrix& whitened,
                                 const Host& host) {
  std::vector<std::pair<size_t, size_t>> places;
  for (size_t column = 0; column < tiles_across_; ++column) {
    for (size_t row = 0; row <= column; ++row) {
      if (row != pivot && column != pivot) places.emplace_back(row, column);
    }
  }
  host.parallel_for(places.size(), [&](size_t n) {
    const auto [row, column] = places[n];
    if (row == column) host.progress("inverting", pivot, tiles_across_);
    const kernels::FlushDenormals flush;
    subtract_product(whitened.slab(row), whitened.slab(column), tile(row, column).data());
  });
}

}  // namespace antipode
