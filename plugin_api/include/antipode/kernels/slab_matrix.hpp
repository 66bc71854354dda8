#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace antipode::kernels {

// The floats in a cache line.
inline constexpr size_t line_floats = 16;

// A matrix cut into slabs of columns, each slab contiguous. Columns propagate over a graph
// independently, so a thread can keep one slab in its cache through all layers.
//
// It starts as zeros, and takes memory only where it is touched.
class SlabMatrix {
 public:
  SlabMatrix() = default;
  SlabMatrix(size_t slabs, size_t rows, size_t row_floats = line_floats);

  float* slab(size_t index) const { return first_ + index * slab_floats_; }
  float* row(size_t index, size_t row) const { return slab(index) + row * row_floats_; }
  size_t row_floats() const { return row_floats_; }
  size_t slab_floats() const { return slab_floats_; }

 private:
  std::shared_ptr<void> mapping_;
  float* first_ = nullptr;
  size_t row_floats_ = 0;
  size_t slab_floats_ = 0;
};

}  // namespace antipode::kernels
