#pragma once

#include "antipode/encoder/propagation.hpp"

namespace antipode::encoder {

// Yu et al. 2022: in each view but 0, a row e gains length * sign(e) ⊙ ω / |ω|, where ω is uniform
// in (0, 1) and new for each step, view, layer and node. It has no gradient.
std::shared_ptr<Hook> noise(const Host& host, double length);

// The mean of layers 1 to L, with that noise in view 1, which a step reads first.
inline Propagation noisy_propagation(const Host& host, double length) {
  return {[](uint32_t layer) { return layer == 0 ? 0.0 : 1.0; }, noise(host, length), 1};
}

}  // namespace antipode::encoder
