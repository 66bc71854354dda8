// Compiles a class into the encoder's kernels, for each instruction set. Include it in one source
// file of a plugin. The class has
//
//   float forward(const Entry&) const;   the layer's entry, which is zero where `product` and
//                                        `weight` both are
//
// and, unless the gradient passes through it unchanged, both of
//
//   float slope_in_product(const Entry&, float slope) const;   slope * d forward / d product
//   float slope_in_weight(const Entry&, float slope) const;    slope * d forward / d (weight *
//   root)
//
// Several threads call these at once, in loops that the compiler vectorises. It may also have
// `void prepare(const Pass&)`, and the slopes must not depend on what that sets.
#pragma once

#include <memory>
#include <utility>

#include "antipode/encoder/entry.hpp"
#include "antipode/encoder/propagation.hpp"
#include "antipode/kernels/instruction_set.hpp"

namespace antipode::encoder {

template <int64_t target>
struct KernelsFor;

}  // namespace antipode::encoder

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "antipode/encoder/slab_kernels-inl.hpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/encoder/slab_kernels-inl.hpp"

namespace antipode::encoder {

template <class Own>
class CompiledHook final : public Hook {
 public:
  explicit CompiledHook(Own own) : own_(std::move(own)) {}

  bool has_gradient() const override { return HookWithGradient<Own>; }
  void prepare([[maybe_unused]] const Pass& pass) override {
    if constexpr (requires { &Own::prepare; }) own_.prepare(pass);
  }
  std::unique_ptr<const SlabKernels> make_kernels(const Tensors& tensors) const override {
    return among<HWY_TARGETS>(tensors);
  }

 private:
  // Highway's own dispatch takes no templates. Each of its targets is a bit.
  template <int64_t targets>
  std::unique_ptr<const SlabKernels> among(const Tensors& tensors) const {
    constexpr int64_t best = targets & -targets;
    if constexpr (targets != best) {
      if (kernels::dispatched_target() != best) return among<targets - best>(tensors);
    }
    return KernelsFor<best>::make(tensors, own_);
  }

  Own own_;
};

template <class Own>
std::shared_ptr<Hook> make_hook(Own own) {
  return std::make_shared<CompiledHook<Own>>(std::move(own));
}

}  // namespace antipode::encoder
