#include "antipode/kernels/loss_terms.hpp"
#include "antipode/loss.hpp"

namespace antipode {

// Wu et al. 2024: -positive / t + kappa * log of the sum of exp(negative / t), over cosines.
class SoftmaxLoss {
 public:
  static constexpr bool takes_cosines = true;

  static About about() {
    return {.name = "softmax",
            .help = "A softmax over the cosines of many negatives",
            .parameters = {Parameter::real("temperature", 0.1, "Divides the cosines")
                               .within(0.001, 1000)
                               .usually_logarithmic(0.05, 0.5),
                           Parameter::real("kappa", 1, "Weighs the negatives against the positive")
                               .above(0, 1000)
                               .usually(0.8, 1.3)
                               .added()},
            .defaults = {"train.negatives=64", "model.ranking=auto", "model.init_std=0.01"},
            .least_negatives = 2};
  }

  explicit SoftmaxLoss(const Setup& setup)
      : temperature_(setup.real<float>("temperature")), kappa_(setup.real<float>("kappa")) {}

  double loss(const Scores& scores) const {
    double sum = 0;
    for (size_t n = 0; n < scores.count; ++n) {
      Example example = example_of(scores, n);
      const kernels::Exponentials terms =
          kernels::exponentials(values_of(example.negatives), example.weights.data(), temperature_);
      const float positive =
          std::exchange(example.positive, terms.count == 0 ? 0 : -scores.share / temperature_);
      if (terms.count == 0) continue;
      kernels::scale(values_of(example.negatives),
                     kappa_ * scores.share / (temperature_ * terms.sum));
      sum +=
          (double{kappa_ * terms.highest - positive} / temperature_ + kappa_ * terms.log_of_sum()) *
          scores.share;
    }
    return sum;
  }

 private:
  float temperature_;
  float kappa_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::SoftmaxLoss)
