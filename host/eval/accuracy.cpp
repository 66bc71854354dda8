#include "host/eval/accuracy.hpp"

#include <algorithm>
#include <cmath>

namespace antipode::host {
namespace {

double discount(size_t rank) { return 1 / std::log2(static_cast<double>(rank) + 1); }

}  // namespace

bool measures_accuracy(const Metric& metric) {
  return metric.kind != MetricKind::coverage && metric.kind != MetricKind::popularity &&
         metric.kind != MetricKind::tail;
}

void AccuracyMeans::add(std::span<const uint32_t> hit_ranks, size_t relevant) {
  if (relevant == 0) return;
  ++users_;
  for (size_t n = 0; n < metrics_.size(); ++n)
    sums_[n] += of_user(metrics_[n], hit_ranks, relevant);
}

double AccuracyMeans::ideal_gain(size_t hits) {
  while (ideal_gains_.size() <= hits) {
    ideal_gains_.push_back(ideal_gains_.back() + discount(ideal_gains_.size()));
  }
  return ideal_gains_[hits];
}

double AccuracyMeans::of_user(const Metric& metric, std::span<const uint32_t> hit_ranks,
                              size_t relevant) {
  const std::span hits(hit_ranks.begin(), std::ranges::upper_bound(hit_ranks, metric.k));
  if (hits.empty()) return 0;
  const size_t possible = std::min<size_t>(metric.k, relevant);
  double sum = 0;
  switch (metric.kind) {
    case MetricKind::precision:
      return static_cast<double>(hits.size()) / metric.k;
    case MetricKind::recall:
      return static_cast<double>(hits.size()) / static_cast<double>(relevant);
    case MetricKind::hit:
      return 1;
    case MetricKind::mrr:
      return 1.0 / hits.front();
    case MetricKind::ndcg:
      for (const uint32_t rank : hits) sum += discount(rank);
      return sum / ideal_gain(possible);
    case MetricKind::map:
      for (size_t n = 0; n < hits.size(); ++n) sum += static_cast<double>(n + 1) / hits[n];
      return sum / static_cast<double>(possible);
    default:
      return 0;
  }
}

}  // namespace antipode::host
