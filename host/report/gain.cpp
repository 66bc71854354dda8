#include "host/report/gain.hpp"

#include <cmath>

namespace antipode::host::report {

bool Gain::lacks_variance() const {
  return test.interval &&
         test.interval->high - test.interval->low <= 1e-9 * std::abs(test.difference);
}

Gain gain_over(const Configuration& baseline, const Configuration& setting,
               const ScoresOfRun& scores, const std::string& name) {
  struct Paired {
    std::vector<double> differences;
    std::vector<double> references;
  };
  std::map<Replicate, Paired> units;
  size_t paired_runs = 0;
  for (const RunRecord& run : setting.runs) {
    const RunRecord* partner = baseline.run_of(run.replicate);
    if (partner == nullptr || !scores(run).contains(name) || !scores(*partner).contains(name))
      continue;
    Paired& unit = units[{run.replicate.repeat, run.replicate.fold,
                          setting.split_overlap ? 0 : run.replicate.seed}];
    unit.references.push_back(scores(*partner).at(name));
    unit.differences.push_back(scores(run).at(name) - unit.references.back());
    ++paired_runs;
  }
  Paired means;
  for (const auto& [replicate, unit] : units) {
    means.differences.push_back(summarise(unit.differences).mean);
    means.references.push_back(summarise(unit.references).mean);
  }
  return {paired_test(means.differences, setting.split_overlap.value_or(0)),
          summarise(means.references).mean, std::nullopt, paired_runs};
}

void correct_together(const std::vector<Gain*>& family) {
  std::vector<Gain*> tested;
  std::vector<double> p_values;
  for (Gain* gain : family) {
    if (!gain->test.interval) continue;
    tested.push_back(gain);
    // A sampler that equals the baseline on every seed has no p, but was one of the tries.
    p_values.push_back(gain->test.p.value_or(1));
  }
  const std::vector<double> corrected = holm(p_values);
  for (size_t index = 0; index < tested.size(); ++index) {
    if (tested[index]->test.p) tested[index]->holm_p = corrected[index];
  }
}

}  // namespace antipode::host::report
