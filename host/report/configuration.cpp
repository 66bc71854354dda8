#include "host/report/configuration.hpp"

#include <algorithm>

namespace antipode::host::report {

std::string Configuration::param(const std::string& key) const {
  const auto found = params.find(key);
  return found == params.end() ? "" : found->second;
}

const RunRecord* Configuration::run_of(const Replicate& replicate) const {
  const auto found = std::ranges::lower_bound(runs, replicate, {}, &RunRecord::replicate);
  return found != runs.end() && found->replicate == replicate ? &*found : nullptr;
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
