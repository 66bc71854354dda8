// How one encoder differs from another.
#pragma once

#include <functional>
#include <memory>

#include "antipode/encoder/slab_kernels.hpp"

namespace antipode::encoder {

// A forward pass that is about to start. View 0 is the one that ranks; a model may number others.
struct Pass {
  const Host& host;
  const Tensors& tensors;
  uint64_t step;
  uint32_t view;
};

// Changes each row of a layer, between its product with the graph and the next. hook.hpp makes one.
class Hook {
 public:
  virtual ~Hook() = default;

  virtual bool has_gradient() const = 0;
  virtual void prepare(const Pass& pass) = 0;
  virtual std::unique_ptr<const SlabKernels> make_kernels(const Tensors& tensors) const = 0;
};

std::shared_ptr<Hook> no_hook();

struct Propagation {
  // The final embedding is the weighted mean of the layers. The last one's weight is above zero.
  std::function<double(uint32_t layer)> layer_weight = [](uint32_t) { return 1.0; };
  std::shared_ptr<Hook> hook = no_hook();
  // The view that a step reads first, which the step before it computes while its data is at hand.
  uint32_t first_view = 0;
};

}  // namespace antipode::encoder
