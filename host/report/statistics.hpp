#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace antipode::host::report {

struct Summary {
  size_t n = 0;
  double mean = 0;
  std::optional<double> sd;  // of a sample: it takes two values
};

Summary summarise(std::span<const double> values);

struct Interval {
  double low;
  double high;
};

// Student's two-sided test that paired differences have a mean of zero.
struct PairedTest {
  size_t pairs = 0;
  double difference = 0;
  std::optional<Interval> interval;  // at 95%; it takes two pairs
  std::optional<double> p;           // also absent where every difference is zero
};

// For differences on splits that share training pairs, `overlap` is the ratio of test to training
// pairs, and corrects the variance (Nadeau and Bengio 2003).
PairedTest paired_test(std::span<const double> differences, double overlap = 0);

// Holm's (1979) step-down correction, in the order given.
std::vector<double> holm(std::span<const double> p_values);

}  // namespace antipode::host::report
