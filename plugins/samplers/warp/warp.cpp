#include <algorithm>
#include <cmath>
#include <vector>

#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

// WARP (Weston et al. 2011), with LightFM's weights. If the n-th candidate is the first to come
// within the margin of the positive, about (items - 1) / n items do, and its weight is the
// logarithm of that rank.
class Warp {
 public:
  static About about() {
    return {
        .name = "warp",
        .help = "The first candidate within a margin of the positive, weighted by how soon it came",
        .parameters = Candidates::parameters(
            {Parameter::real("margin", 1, "How far below the positive a negative may score")
                 .within(0, 1000)
                 .usually_logarithmic(0.3, 5)},
            10),
        .needs = {ANTIPODE_SCORE, ANTIPODE_WEIGHTED_NEGATIVES, ANTIPODE_EXAMPLE_WEIGHTS},
        .defaults = {"model.loss=hinge"}};
  }

  explicit Warp(const Setup& setup)
      : host_(setup.host()), candidates_(setup), margin_(setup.real<float>("margin")) {
    constexpr double greatest_weight = 10;
    for (uint32_t draws = 1; draws <= candidates_.count(); ++draws) {
      const uint32_t rank = std::max(1U, (setup.graph().items() - 1) / draws);
      weights_.push_back(static_cast<float>(std::min(greatest_weight, std::log(rank))));
    }
  }

  static Layout layout(const Batch& batch) { return {ANTIPODE_FORM_WEIGHTED, batch.negatives}; }

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    const Matrix scores = candidates_.scores();
    const Eigen::VectorXf positives = candidates_.positive_scores();
    const auto width = static_cast<float>(batch.negatives);
    host_.parallel_ranges(batch.size(), 512, [&](size_t begin, size_t end) {
      for (size_t n = begin; n < end; ++n) {
        const size_t first = n * batch.negatives;
        float total = 0;
        for (size_t row = first; row < first + batch.negatives; ++row) {
          const std::span own(&scores(row, 0), candidates_.count());
          const auto found = std::ranges::find_if(
              own, [&](float score) { return score > positives(n) - margin_; });
          const size_t place = found == own.end() ? 0 : found - own.begin();
          negatives.items[row] = candidates_.item(row, place);
          total += negatives.weights[row] = found == own.end() ? 0 : weights_[place];
        }
        // An example's loss is the mean of its negatives' weighted losses, and its row sums to 1.
        negatives.example_weights[n] = total / width;
        for (float& weight : std::span(negatives.weights + first, batch.negatives))
          weight = total > 0 ? weight / total : 1 / width;
      }
    });
  }

 private:
  Host host_;
  Candidates candidates_;
  float margin_;
  std::vector<float> weights_;  // by the candidate's place
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::Warp)
