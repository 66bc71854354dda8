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
  double seconds;  // on the wall clock, of preparation, sampling and training so far
  std::vector<Score> scores;

  void serialize(auto& archive) { archive(epoch, steps, seconds, scores); }
};

struct PhaseSeconds {
  double prepare = 0;
  double sample = 0;
  double train = 0;
  double eval = 0;

  double before_evaluation() const { return prepare + sample + train; }
  double total() const { return before_evaluation() + eval; }

  void serialize(auto& archive) { archive(prepare, sample, train, eval); }
};

// A run's cost, which no pause, other load or number of threads inflates. NaN where unknown.
struct CpuCost {
  PhaseSeconds seconds;  // with one preparation, however often it was resumed
  double cached = 0;     // what the cache entries that it found had cost to fill
  // For each point of the curve: its preparation, sampling and training so far, as from an empty
  // cache.
  std::vector<double> curve;

  void serialize(auto& archive) { archive(seconds, cached, curve); }
};

// What a run has found so far.
struct Outcome {
  uint32_t epochs = 0;
  uint64_t steps = 0;
  uint32_t best_epoch = 0;        // the chosen one
  uint64_t skipped_examples = 0;  // of users who have a pair with every item
  PhaseSeconds seconds;           // on the wall clock, in all the processes that it has lived in
  std::vector<CurvePoint> curve;
  // At the chosen epoch, once the run has finished.
  std::vector<Score> results;
  std::vector<GroupScore> groups;

  CpuCost cpu;

  // All that checkpoint format 1 has.
  void serialize_without_cpu(auto& archive) {
    archive(epochs, steps, best_epoch, skipped_examples, seconds, curve, results, groups);
  }
  void serialize(auto& archive) {
    serialize_without_cpu(archive);
    archive(cpu);
  }
};

}  // namespace antipode::host
