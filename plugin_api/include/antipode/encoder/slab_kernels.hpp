#pragma once

#include <memory>
#include <span>

#include "antipode/encoder/step_gradient.hpp"
#include "antipode/encoder/tensors.hpp"

namespace antipode::encoder {

// Kingma and Ba 2015, with PyTorch's constants and its place for epsilon.
struct AdamStep {
  static constexpr double first_decay = 0.9;
  static constexpr double second_decay = 0.999;
  static constexpr float epsilon = 1e-8F;

  float size;               // the learning rate over the first moment's bias correction
  float second_correction;  // one over the root of the second moment's
};

// The arithmetic on Tensors, for their precision and the machine's instruction set. Each call runs
// on the calling thread, and a RowRange is whole groups.
class SlabKernels {
 public:
  virtual ~SlabKernels() = default;

  // Makes layer 0 from weights that were set from outside.
  virtual void narrow_weights(size_t slab, RowRange rows) const = 0;
  // Forward. A side of a layer needs the other side of the one before, in its own slab only.
  virtual void propagate(size_t slab, uint32_t layer, RowRange rows) const = 0;
  // The final embedding, from the last layer, which few callers need kept.
  virtual void finish(size_t slab, std::span<const Row> rows, bool keep_last) const = 0;
  virtual void finish(size_t slab, RowRange rows, bool keep_last) const = 0;

  // Backward, from the last layer down. Â is symmetric, so these are the forward products again.
  virtual void collect(size_t slab, const StepGradient& gradient, RowRange rows) const = 0;
  virtual void propagate_back(size_t slab, uint32_t layer, const StepGradient& gradient,
                              RowRange rows) const = 0;
  // The product into layer 0, and Adam on its result.
  virtual void descend(size_t slab, const AdamStep& adam, const StepGradient& gradient,
                       RowRange rows) const = 0;

  // Reading finished rows. `layer` may be ANTIPODE_FINAL.
  virtual void copy_rows(int32_t layer, std::span<const Row> rows, float* out) const = 0;
  // The slab's part of each user's final embedding times that layer of its `width` items.
  virtual void dot_products(size_t slab, int32_t layer, std::span<const Row> users,
                            const Row* items, size_t width, float* out) const = 0;
  // The slab's part of the sum of factors[n] |weights of rows[n]|².
  virtual double square_sum(size_t slab, std::span<const Row> rows, const float* factors) const = 0;
};

}  // namespace antipode::encoder
