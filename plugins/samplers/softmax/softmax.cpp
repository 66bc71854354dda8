#include <algorithm>
#include <cmath>

#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

// Softmax-v (Shi et al. 2023): the temperature follows the spread of the candidates' losses.
class SoftmaxSampler {
 public:
  static About about() {
    return {"softmax",
            "All candidates, weighted by a softmax of their losses",
            Candidates::parameters(
                {Parameter::real("rho", 1, "Greater values weigh the hardest more")
                     .above(0, 1e6)
                     .usually_logarithmic(0.1, 10),
                 Parameter::boolean("log_q", true,
                                    "Divide each weight by the candidate's chance of being drawn")
                     .needs(ANTIPODE_PROBABILITIES)}),
            {ANTIPODE_SCORE, ANTIPODE_WEIGHTED_NEGATIVES}};
  }

  explicit SoftmaxSampler(const Setup& setup)
      : host_(setup.host()),
        candidates_(setup),
        rho_(setup.real<float>("rho")),
        log_q_(setup.boolean("log_q")) {}

  Layout layout(const Batch& batch) const {
    return {ANTIPODE_FORM_WEIGHTED, batch.negatives * candidates_.count()};
  }

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    std::ranges::copy(candidates_.items(), negatives.items);
    const Matrix scores = candidates_.scores();
    const Eigen::VectorXf positives = candidates_.positive_scores();
    const Matrix logs = log_q_ ? candidates_.log_probabilities() : Matrix();
    MatrixMap weights = map_rows(negatives.weights, scores.rows(), scores.cols());
    host_.parallel_ranges(scores.rows(), 128, [&](size_t begin, size_t end) {
      Eigen::ArrayXf z;
      for (size_t row = begin; row < end; ++row) {
        z = scores.row(row).transpose().array() - positives(row / batch.negatives);
        z = z.max(0) + (-z.abs()).exp().log1p();
        z -= z.maxCoeff();
        const float temperature = std::sqrt((z - z.mean()).square().mean() / (2 * rho_));
        if (temperature > 0) {
          z /= temperature;
        } else {
          z.setZero();
        }
        if (log_q_) {
          // Measured from the least, equal chances change no bit.
          z -= logs.row(row).transpose().array() - logs.row(row).minCoeff();
          z -= z.maxCoeff();
        }
        z = z.exp();
        weights.row(row) = z / (z.sum() * static_cast<float>(batch.negatives));
      }
    });
  }

 private:
  Host host_;
  Candidates candidates_;
  float rho_;
  bool log_q_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::SoftmaxSampler)
