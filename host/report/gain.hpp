#pragma once

#include <functional>
#include <optional>

#include "host/report/configuration.hpp"
#include "host/report/statistics.hpp"

namespace antipode::host::report {

inline constexpr double significance = 0.05;

// How far a setting is ahead of the baseline, over the runs that both have finished. With
// repeats or folds, the test is over the splits, each by its mean over seeds.
struct Gain {
  PairedTest test;
  double baseline_mean = 0;
  std::optional<double> holm_p;
  size_t paired_runs = 0;

  // Of the baseline's mean, which must not be zero.
  bool has_percent() const { return test.pairs > 0 && baseline_mean > 0; }
  double percent(double difference) const { return 100 * difference / baseline_mean; }

  // Every pair differs by the same amount, but for rounding, so the test has no noise to go by.
  bool lacks_variance() const;
  bool is_clear() const { return holm_p.value_or(1) < significance && !lacks_variance(); }
};

using ScoresOfRun = std::function<const ScoresByName&(const RunRecord&)>;

Gain gain_over(const Configuration& baseline, const Configuration& setting,
               const ScoresOfRun& scores, const std::string& name);

// Sets holm_p for one family of tests.
void correct_together(const std::vector<Gain*>& family);

}  // namespace antipode::host::report
