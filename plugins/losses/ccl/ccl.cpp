#include "antipode/loss.hpp"

namespace antipode {

// The cosine contrastive loss of SimpleX (Mao et al. 2021):
// 1 - positive + negative_weight * the mean of max(0, negative - margin).
class Ccl {
 public:
  static constexpr bool takes_cosines = true;

  static About about() {
    return {
        .name = "ccl",
        .help = "Pulls the positive's cosine up, and those of negatives down to a margin",
        .parameters = {Parameter::real("margin", 0.4, "A negative below this cosine costs nothing")
                           .within(-1, 0.99)
                           .usually(0.1, 0.9),
                       Parameter::real("negative_weight", 15,
                                       "Weighs the negatives against the positive")
                           .above(0, 1e6)
                           .usually_logarithmic(5, 300)},
        .defaults = {"train.negatives=64", "model.ranking=auto", "model.init_std=0.01"}};
  }

  explicit Ccl(const Setup& setup)
      : margin_(setup.real<float>("margin")), weight_(setup.real<float>("negative_weight")) {}

  double loss(Example& example) const {
    const double excess = (example.weights * (example.negatives - margin_).max(0)).sum();
    example.negatives = weight_ * example.weights * (example.negatives > margin_).cast<float>();
    return 1 - std::exchange(example.positive, -1) + weight_ * excess;
  }

 private:
  float margin_;
  float weight_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::Ccl)
