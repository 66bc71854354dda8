#include <cmath>

#include "antipode/kernels/loss_terms.hpp"
#include "antipode/loss.hpp"

namespace antipode {

// Binary cross-entropy (He et al. 2017): softplus(-positive) + the sum of softplus(negative).
class Bce {
 public:
  static About about() {
    return {.name = "bce",
            .help = "Pointwise: the positive is a 1, and each negative a 0",
            .defaults = {"train.negatives=4"}};
  }

  explicit Bce(const Setup& /*setup*/) {}

  static double loss(Example& example) {
    // However many a sampler weighs, the classes keep the balance that was asked for.
    const auto count = static_cast<float>(example.asked);
    const float negatives =
        kernels::softplus_sum(values_of(example.negatives), example.weights.data(), count);
    const float score = example.positive;
    const float small = std::exp(-std::abs(score));
    example.positive = -(score > 0 ? small : 1) / (1 + small);
    return std::max(-score, 0.0F) + std::log1p(small) + count * negatives;
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::Bce)
