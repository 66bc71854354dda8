// Scores on their way from a model to its loss. abi.h gives the shapes.
#pragma once

#include <Eigen/Core>
#include <cstddef>

#include "antipode/abi.h"

namespace antipode {

// One example's scores. A loss replaces each by its slope in it.
struct Example {
  float& positive;
  Eigen::Map<Eigen::ArrayXf> negatives;
  Eigen::Map<const Eigen::ArrayXf> weights;  // sum to 1 before offsets; 0 for no negative
  uint32_t asked;                            // the run's `negatives`
};

using Scores = antipode_scores;

inline Scores scores_of(size_t count, size_t width, uint32_t asked, float share, float* positives,
                        float* negatives, const float* weights) {
  return {sizeof(Scores),
          static_cast<uint32_t>(count),
          static_cast<uint32_t>(width),
          asked,
          share,
          positives,
          negatives,
          weights};
}

inline Example example_of(const Scores& scores, size_t index) {
  return {scores.positives[index],
          {scores.negatives + index * scores.width, scores.width},
          {scores.weights + index * scores.width, scores.width},
          scores.asked};
}

}  // namespace antipode
