#include "host/report/setting.hpp"

#include <algorithm>

namespace antipode::host::report {

std::string Setting::param(const std::string& key) const {
  const auto found = params.find(key);
  return found == params.end() ? "" : found->second;
}

const FinishedRun* Setting::run_with_seed(int64_t seed) const {
  const auto found = std::ranges::lower_bound(runs, seed, {}, &FinishedRun::seed);
  return found != runs.end() && found->seed == seed ? &*found : nullptr;
}

std::vector<double> scores_of(const Setting& setting, ScoresByName FinishedRun::*split,
                              const std::string& metric) {
  std::vector<double> values;
  for (const FinishedRun& run : setting.runs) {
    const auto found = (run.*split).find(metric);
    if (found != (run.*split).end()) values.push_back(found->second);
  }
  return values;
}

}  // namespace antipode::host::report
