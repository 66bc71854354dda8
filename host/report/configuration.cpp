#include "host/report/configuration.hpp"

#include <algorithm>

namespace antipode::host::report {

std::string Configuration::param(const std::string& key) const {
  const auto found = params.find(key);
  return found == params.end() ? "" : found->second;
}

const RunRecord* Configuration::run_with_seed(int64_t seed) const {
  const auto found = std::ranges::lower_bound(runs, seed, {}, &RunRecord::seed);
  return found != runs.end() && found->seed == seed ? &*found : nullptr;
}

std::vector<double> scores_of(const Configuration& setting, ScoresByName RunRecord::*split,
                              const std::string& metric) {
  std::vector<double> values;
  for (const RunRecord& run : setting.runs) {
    const auto found = (run.*split).find(metric);
    if (found != (run.*split).end()) values.push_back(found->second);
  }
  return values;
}

}  // namespace antipode::host::report
