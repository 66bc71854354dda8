#include "host/report/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace antipode::host::report {

Summary summarise(std::span<const double> values) {
  if (values.empty()) return {};
  const auto n = static_cast<double>(values.size());
  // Measured from the first value, equal values have exactly their own mean and no deviation.
  double shift = 0;
  for (const double value : values) shift += value - values.front();
  Summary summary{values.size(), values.front() + shift / n, std::nullopt};
  if (values.size() < 2) return summary;
  double squares = 0;
  for (const double value : values) squares += (value - summary.mean) * (value - summary.mean);
  summary.sd = std::sqrt(squares / (n - 1));
  return summary;
}

PairedTest paired_test(std::span<const double> differences, double overlap) {
  const Summary summary = summarise(differences);
  PairedTest test{summary.n, summary.mean, std::nullopt, std::nullopt};
  if (!summary.sd) return test;
  const auto n = static_cast<double>(summary.n);
  const double error = *summary.sd / std::sqrt(n) * std::sqrt(1 + n * overlap);
  const boost::math::students_t student(n - 1);
  const double margin = quantile(student, 0.975) * error;
  test.interval = {summary.mean - margin, summary.mean + margin};
  if (error > 0) {
    test.p = 2 * cdf(student, -std::abs(summary.mean) / error);
  } else if (summary.mean != 0) {
    test.p = 0;
  }
  return test;
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) { return p_values[index]; });
  std::vector<double> corrected(p_values.size());
  auto remaining = static_cast<double>(order.size());
  double highest = 0;
  for (const size_t index : order) {
    highest = std::max(highest, std::min(1.0, remaining-- * p_values[index]));
    corrected[index] = highest;
  }
  return corrected;
}

}  // namespace antipode::host::report
