// Scores on their way from a model to its loss. abi.h gives the shapes.
#pragma once

#include <Eigen/Core>
#include <cstddef>

#include "antipode/abi.h"

namespace antipode {

// One example's scores. A loss replaces each by its slope in it.
struct Example {
  // How many negatives it has. Times a weight, that gives weights whose mean is 1.
  float count() const { return static_cast<float>((weights > 0).count()); }

  float& positive;
  Eigen::Map<Eigen::ArrayXf> negatives;
  Eigen::Map<const Eigen::ArrayXf> weights;  // sum to 1 before offsets; 0 for no negative
};

using Scores = antipode_scores;

inline Scores scores_of(size_t count, size_t width, float share, float* positives, float* negatives,
                        const float* weights) {
  return {sizeof(Scores),
          static_cast<uint32_t>(count),
          static_cast<uint32_t>(width),
          share,
          positives,
          negatives,
          weights};
}

inline Example example_of(const Scores& scores, size_t index) {
  return {scores.positives[index],
          {scores.negatives + index * scores.width, scores.width},
          {scores.weights + index * scores.width, scores.width}};
}

}  // namespace antipode
