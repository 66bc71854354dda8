#include "antipode/layer_mixer.hpp"

namespace antipode {

// Dimension-independent mixup (Wu et al. 2023): w = exp(u h) / (exp(u h) + beta exp(u p)).
class Dins : public LayerMixer {
 public:
  static About about() {
    return {"dins",
            "Each layer's hardest candidate, mixed with the positive dimension by dimension",
            Candidates::parameters({Parameter::real("beta", 0.3, "The positive's weight in the mix")
                                        .above(0, 1000)
                                        .usually_logarithmic(0.05, 10)}),
            needs()};
  }

  explicit Dins(const Setup& setup) : LayerMixer(setup), beta_(setup.real<float>("beta")) {}

 private:
  void choose_shares(const Mix& mix, MatrixMap shares) const override {
    shares = (1 + beta_ * (-mix.users.array() * mix.gaps.array()).min(80).exp()).inverse();
  }
  bool shares_are_gates() const override { return true; }

  float beta_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::Dins)
