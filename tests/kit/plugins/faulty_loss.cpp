#include "antipode/loss.hpp"

namespace antipode {

// The squared gap to a margin of 1, with the one fault that its setting names.
class FaultyLoss {
 public:
  static About about() {
    return {"faulty_loss",
            "For tests",
            {Parameter::choice("fault", {"none", "slope", "weights"}, "Which")}};
  }

  explicit FaultyLoss(const Setup& setup) : fault_(setup.text("fault")) {}

  double loss(Example& example) const {
    const Eigen::ArrayXf weights = example.weights.max(fault_ == "weights" ? 0.01F : 0);
    const Eigen::ArrayXf gaps = 1 + example.negatives - example.positive;
    example.negatives = 2 * weights * gaps;
    example.positive = -example.negatives.sum() * (fault_ == "slope" ? 1.05F : 1);
    return (weights * gaps.square()).sum();
  }

 private:
  std::string fault_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::FaultyLoss)
