#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "host/eval/metric.hpp"

namespace antipode::host {

// Whether the metric compares lists with held-out items. The others describe the lists alone.
bool measures_accuracy(const Metric& metric);

// The means over users of the accuracy metrics.
class AccuracyMeans {
 public:
  explicit AccuracyMeans(std::span<const Metric> metrics)
      : metrics_(metrics), sums_(metrics.size()) {}

  // A user with `relevant` held-out items, found at these ascending ranks, counted from 1. One
  // with no held-out item is left out.
  void add(std::span<const uint32_t> hit_ranks, size_t relevant);
  // Users for whom nothing can be recommended.
  void add_misses(uint64_t users) { users_ += users; }

  uint64_t users() const { return users_; }
  double mean(size_t metric) const { return sums_[metric] / static_cast<double>(users_); }

 private:
  double of_user(const Metric& metric, std::span<const uint32_t> hit_ranks, size_t relevant);
  double ideal_gain(size_t hits);

  std::span<const Metric> metrics_;
  std::vector<double> sums_;
  std::vector<double> ideal_gains_{0};
  uint64_t users_ = 0;
};

}  // namespace antipode::host
