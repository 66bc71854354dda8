#include "host/report/convergence.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace antipode::host::report {
namespace {

const CurveSample& arrival(const Curve& curve, double level) {
  constexpr double never = std::numeric_limits<double>::infinity();
  static constexpr CurveSample no_arrival{0, never, never, 0};
  const auto found =
      std::ranges::find_if(curve, [&](const CurveSample& sample) { return sample.value >= level; });
  return found == curve.end() ? no_arrival : *found;
}

double median_of(const Curve& samples, double CurveSample::*cost) {
  std::vector<double> costs;
  for (const CurveSample& sample : samples) costs.push_back(sample.*cost);
  std::ranges::sort(costs);
  return (costs[(costs.size() - 1) / 2] + costs[costs.size() / 2]) / 2;
}

}  // namespace

const CurveSample& peak_of(const Curve& curve) {
  return *std::ranges::max_element(curve, {}, &CurveSample::value);
}

bool still_improving(const Curve& curve, int64_t epoch_limit) {
  return !curve.empty() && epoch_limit > 0 && curve.back().epoch >= epoch_limit &&
         10 * peak_of(curve).epoch > 9 * epoch_limit;
}

Convergence measure_convergence(const std::vector<CurvePair>& pairs) {
  Convergence found;
  Curve arrivals;
  Curve baseline_arrivals;
  for (const auto& [run, baseline] : pairs) {
    if (run->empty() || baseline->empty()) continue;
    const double level = level_share * peak_of(*baseline).value;
    arrivals.push_back(arrival(*run, level));
    baseline_arrivals.push_back(arrival(*baseline, level));
    ++found.pairs;
    if (std::isfinite(arrivals.back().steps)) ++found.reached;
  }
  if (2 * found.reached <= found.pairs) return found;
  const auto cost_in = [&](double CurveSample::*cost) {
    CostToLevel own{median_of(arrivals, cost), std::nullopt};
    const double reference = median_of(baseline_arrivals, cost);
    if (reference > 0) own.saving = 1 - own.median / reference;
    return own;
  };
  found.steps = cost_in(&CurveSample::steps);
  found.seconds = cost_in(&CurveSample::seconds);
  return found;
}

}  // namespace antipode::host::report
