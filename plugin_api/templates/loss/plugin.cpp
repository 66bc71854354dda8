#include "antipode/loss.hpp"

using namespace antipode;

// An example to replace: the square of what each negative lacks of a margin below the positive.
class MyLoss {
 public:
  static constexpr bool takes_cosines = true;  // false for dot products

  static About about() {
    return {.name = "@NAME@",
            .help = "A squared hinge on cosines",
            .parameters = {Parameter::real("gap", 0.5, "The margin").above(0, 2).usually(0.2, 1)},
            .defaults = {"train.negatives=16", "model.ranking=auto", "model.init_std=0.01"}};
  }

  explicit MyLoss(const Setup& setup) : gap_(setup.real<float>("gap")) {}

  // Returns the example's loss, and replaces each score by the loss's slope in it. Several threads
  // call this at once.
  double loss(Example& example) const {
    const Eigen::ArrayXf excess = (gap_ + example.negatives - example.positive).max(0);
    example.negatives = 2 * example.weights * excess;
    example.positive = -example.negatives.sum();
    return (example.weights * excess.square()).sum();
  }

 private:
  float gap_;
};

ANTIPODE_EXPORT_LOSS(MyLoss)
