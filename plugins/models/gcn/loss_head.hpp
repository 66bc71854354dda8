#pragma once

#include <cstddef>

#include "plugins/models/gcn/settings.hpp"

namespace antipode::gcn {

// The scores of some examples.
struct ScoreBlock {
  size_t examples;
  size_t width;
  float* positives;      // [examples]
  float* negatives;      // [examples][width]
  const float* weights;  // [examples][width]; a row sums to 1, or to 0 if it has no negative
};

// Returns `share` times the sum of the examples' losses, and replaces each score by the slope of
// that in it. For the softmax loss the scores are cosines.
double apply_loss(const Settings& settings, const ScoreBlock& block, float share);

}  // namespace antipode::gcn
