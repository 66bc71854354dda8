#pragma once

#include <span>

#include "antipode/host.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/matrix.hpp"
#include "plugins/models/ease/tile_product.hpp"

namespace antipode {

// A symmetric matrix in half the memory: only its tiles on and above the diagonal exist.
class SymmetricMatrix {
 public:
  // It starts as `diagonal` times the identity.
  SymmetricMatrix(size_t size, float diagonal);

  // The first column that a row stores. The entries before it are those of other rows.
  static size_t first_stored(size_t row) { return row / tile_size * tile_size; }
  float& stored(size_t row, size_t column) const {
    return tile(row / tile_size, column / tile_size)(row % tile_size, column % tile_size);
  }
  float operator()(size_t row, size_t column) const {
    return stored(std::min(row, column), std::max(row, column));
  }
  // Some of a row's entries, from column `first` on, within one tile.
  void copy_row(size_t row, size_t first, std::span<float> out) const;

  // In place. Returns false, with the matrix spoilt, if it is not positive definite in single
  // precision.
  [[nodiscard]] bool invert(const Host& host);

 private:
  MatrixMap tile(size_t row, size_t column) const {
    return map_rows(tiles_.slab(column * (column + 1) / 2 + row), tile_size, tile_size);
  }
  void sweep_cross(size_t pivot, const Matrix& whitening, const kernels::SlabMatrix& whitened,
                   const Host& host);
  void sweep_rest(size_t pivot, const kernels::SlabMatrix& whitened, const Host& host);

  size_t tiles_across_;
  kernels::SlabMatrix tiles_;  // by column
};

}  // namespace antipode
