#include <cmath>

#include "antipode/kernels/loss_terms.hpp"
#include "antipode/loss.hpp"

namespace antipode {

// Rendle et al. 2009: softplus(slope * (negative - positive)), weighted over the negatives. The
// joint form is log(1 + the sum of exp(slope * (negative - positive))).
class Bpr {
 public:
  static About about() {
    return {"bpr",
            "Pairwise: each negative should score below the positive",
            {Parameter::real("slope", 1, "Multiplies each difference of scores")
                 .above(0, 1000)
                 .usually_logarithmic(0.1, 2)
                 .added(),
             Parameter::boolean("joint", false, "One logarithm over all of an example's negatives")
                 .added()}};
  }

  explicit Bpr(const Setup& setup)
      : slope_(setup.real<float>("slope")), joint_(setup.boolean("joint")) {}

  double loss(const Scores& scores) const {
    const std::span gaps(scores.negatives, size_t{scores.count} * scores.width);
    for (size_t n = 0; n < scores.count; ++n) {
      const float positive = scores.positives[n];
      for (float& gap : gaps.subspan(n * scores.width, scores.width))
        gap = slope_ * (gap - positive);
    }
    const double sum = joint_ ? joint_loss(scores)
                              : kernels::softplus_sum(gaps, scores.weights, scores.share * slope_);
    kernels::negated_row_sums(gaps, scores.width, scores.positives);
    return sum * scores.share;
  }

 private:
  double joint_loss(const Scores& scores) const {
    double sum = 0;
    for (size_t n = 0; n < scores.count; ++n) {
      Example example = example_of(scores, n);
      const kernels::Exponentials terms =
          kernels::exponentials(values_of(example.negatives), example.weights.data(), 1);
      if (terms.count == 0) continue;
      const double gap = terms.logarithm(1);
      sum += std::max(gap, 0.0) + std::log1p(std::exp(-std::abs(gap)));
      kernels::scale(values_of(example.negatives),
                     static_cast<float>(scores.share * slope_ / (1 + std::exp(-gap)) / terms.sum));
    }
    return sum;
  }

  float slope_;
  bool joint_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::Bpr)
