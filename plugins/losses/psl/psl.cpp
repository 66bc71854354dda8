#include "antipode/kernels/loss_terms.hpp"
#include "antipode/loss.hpp"

namespace antipode {

// The pairwise softmax loss with ReLU (Yang et al. 2024):
// log of the sum of max(0, 1 + (negative - positive) / 2)^(1 / t), over cosines.
class Psl {
 public:
  static constexpr bool takes_cosines = true;

  static About about() {
    return {.name = "psl",
            .help = "The softmax loss with a power in place of the exponential",
            .parameters = {Parameter::real("temperature", 0.05, "One over the power")
                               .within(0.001, 1000)
                               .usually_logarithmic(0.02, 0.25)},
            .defaults = {"train.negatives=64", "model.ranking=auto", "model.init_std=0.01"},
            .least_negatives = 2};
  }

  explicit Psl(const Setup& setup) : temperature_(setup.real<float>("temperature")) {}

  double loss(Example& example) const {
    constexpr float least = 1e-6F;  // opposite vectors would have no logarithm
    const Eigen::ArrayXf bases = (1 + (example.negatives - example.positive) / 2).max(least);
    example.negatives = bases;
    kernels::logarithms(values_of(example.negatives));
    const kernels::Exponentials terms =
        kernels::exponentials(values_of(example.negatives), example.weights.data(), temperature_);
    example.negatives /= 2 * temperature_ * terms.sum * bases;
    example.positive = -example.negatives.sum();
    return terms.logarithm(temperature_);
  }

 private:
  float temperature_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::Psl)
