#pragma once

#include <optional>
#include <vector>

#include "host/report/records.hpp"

namespace antipode::host::report {

// Of the baseline's best score.
inline constexpr double level_share = 0.99;

// The first of its highest samples. The curve must not be empty.
const CurveSample& peak_of(const Curve& curve);

// Whether a run met its limit of epochs with its peak in their last tenth.
bool still_improving(const Curve& curve, int64_t epoch_limit);

struct CurvePair {
  const Curve* run;
  const Curve* baseline;  // with the same seed
};

// A median over seeds. A run that never gets there counts as slower than any that does, so there is
// a median only if more than half of them do.
struct CostToLevel {
  double median;
  std::optional<double> saving;  // as a share of the baseline's median over the same seeds
};

struct Convergence {
  size_t pairs = 0;
  size_t reached = 0;
  std::optional<CostToLevel> steps;
  std::optional<CostToLevel> seconds;
};

// What it takes each run to reach the level that its own seed's baseline sets.
Convergence measure_convergence(const std::vector<CurvePair>& pairs);

}  // namespace antipode::host::report
