#include "antipode/loss.hpp"

namespace antipode {

// The loss of WARP (Weston et al. 2011): max(0, margin + negative - positive).
class Hinge {
 public:
  static About about() {
    return {"hinge",
            "Pairwise: each negative should score a margin below the positive",
            {Parameter::real("margin", 1, "The difference of scores that costs nothing")
                 .above(0, 1000)
                 .usually_logarithmic(0.3, 5)}};
  }

  explicit Hinge(const Setup& setup) : margin_(setup.real<float>("margin")) {}

  double loss(Example& example) const {
    const float least = example.positive - margin_;
    const double excess = (example.weights * (example.negatives - least).max(0)).sum();
    example.negatives = example.weights * (example.negatives > least).cast<float>();
    example.positive = -example.negatives.sum();
    return excess;
  }

 private:
  float margin_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::Hinge)
