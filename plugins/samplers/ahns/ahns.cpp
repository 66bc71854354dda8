#include <cmath>

#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

// Adaptive hardness (Lai et al. 2024): the better the positive scores, the easier its negative.
class AdaptiveHardness {
 public:
  static About about() {
    return {"ahns",
            "The candidate whose score is nearest beta * (positive's score + alpha)^(p + 1)",
            Candidates::parameters(
                {Parameter::real("p", -2, "The power, less 1").within(-5, 0).usually(-3, -1),
                 Parameter::real("alpha", 1, "Added to the positive's score")
                     .within(-1000, 1000)
                     .usually_logarithmic(0.1, 10),
                 Parameter::real("beta", 10, "Scales the target")
                     .within(-1000, 1000)
                     .usually_logarithmic(0.1, 100)}),
            {ANTIPODE_SCORE}};
  }

  explicit AdaptiveHardness(const Setup& setup)
      : host_(setup.host()),
        candidates_(setup),
        power_(setup.real("p") + 1),
        alpha_(setup.real("alpha")),
        beta_(setup.real("beta")) {}

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    const Matrix scores = candidates_.scores();
    const Eigen::VectorXf positives = candidates_.positive_scores();
    host_.parallel_ranges(scores.rows(), 512, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        // Brought into the scores' range, a huge target cannot round the distances to a tie.
        const auto aim = static_cast<float>(
            std::clamp<double>(target(positives(row / batch.negatives)), scores.row(row).minCoeff(),
                               scores.row(row).maxCoeff()));
        negatives.items[row] =
            candidates_.item(row, place_of_greatest(-(scores.row(row).array() - aim).abs()));
      }
    });
  }

 private:
  double target(double positive_score) const {
    constexpr double least = 1e-6;
    double base = positive_score + alpha_;
    // A negative number has no fractional power.
    base =
        base < 0 && power_ == std::round(power_) ? std::min(base, -least) : std::max(base, least);
    return beta_ * std::pow(base, power_);
  }

  Host host_;
  Candidates candidates_;
  double power_;
  double alpha_;
  double beta_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::AdaptiveHardness)
