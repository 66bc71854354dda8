#pragma once

#include <cstdint>
#include <vector>

#include "host/eval/scores.hpp"

namespace antipode::host {

// An evaluated epoch. Its `train` scores are the epoch's mean `loss` and the sampler's diagnostics:
// `hardness`, `false_negative_rate`, `negative_popularity` and `negative_coverage`.
struct CurvePoint {
  uint32_t epoch;  // how many have ended; 0 for a model that does not train
  uint64_t steps;
  double seconds;  // of preparation, sampling and training so far; evaluation is left out
  std::vector<Score> scores;
};

// Summed over all the processes that a resumed run has lived in.
struct PhaseSeconds {
  double prepare = 0;
  double sample = 0;
  double train = 0;
  double eval = 0;

  double total() const { return prepare + sample + train + eval; }
};

// What a run has found so far.
struct Outcome {
  uint32_t epochs = 0;
  uint64_t steps = 0;
  uint32_t best_epoch = 0;        // the chosen one
  uint64_t skipped_examples = 0;  // of users who have a pair with every item
  PhaseSeconds seconds;
  std::vector<CurvePoint> curve;
  // At the chosen epoch, once the run has finished.
  std::vector<Score> results;
  std::vector<GroupScore> groups;
};

}  // namespace antipode::host
