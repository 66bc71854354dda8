#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "host/train/checked_sampler.hpp"

namespace antipode::test {

// A runtime that leaves no cache behind.
struct UncachedRuntime : host::Runtime {
  explicit UncachedRuntime(uint32_t threads = 1) : Runtime(threads) { limits.cache_bytes = 0; }
};

inline std::vector<Item> draw_for(host::CheckedSampler& sampler, const host::Dataset& dataset,
                                  const std::vector<User>& users, uint32_t width,
                                  uint64_t position = 0) {
  std::vector<Item> positives(users.size());
  std::ranges::transform(users, positives.begin(),
                         [&](User user) { return dataset.train[user][0]; });
  const Item* items = sampler.draw({users, positives, width, 0, position}).items;
  return {items, items + users.size() * width};
}

// A chi-square test at the level 1e-4. An item of weight zero must never come.
inline testing::AssertionResult drawn_like(const std::vector<Item>& drawn,
                                           const std::vector<double>& weights) {
  std::vector<double> counts(weights.size());
  for (const Item item : drawn) ++counts.at(item);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  double statistic = 0;
  double freedom = -1;
  for (size_t item = 0; item < weights.size(); ++item) {
    const double expected = weights[item] / total * static_cast<double>(drawn.size());
    if (expected == 0 && counts[item] == 0) continue;
    statistic += std::pow(counts[item] - expected, 2) / expected;
    ++freedom;
  }
  // Wilson and Hilferty's approximation of the quantile.
  const double spread = 2 / (9 * std::max(freedom, 1.0));
  const double limit = std::max(freedom, 1.0) * std::pow(1 - spread + 3.72 * std::sqrt(spread), 3);
  if (statistic < limit) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "counts " << testing::PrintToString(counts)
                                     << " for weights " << testing::PrintToString(weights);
}

// By item, and 0 for the user's training items.
inline std::vector<double> stated_chances(const host::CheckedSampler& sampler, const Graph& graph,
                                          User user) {
  std::vector<double> chances(graph.items());
  for (Item item = 0; item < graph.items(); ++item) {
    float logarithm = -INFINITY;
    if (!graph.has(user, item)) sampler.log_probabilities({&user, 1}, {&item, 1}, &logarithm);
    chances[item] = std::exp(logarithm);
  }
  return chances;
}

// Both the draws and the probabilities that the sampler states.
inline testing::AssertionResult draws_like(const host::Configured& configured,
                                           const host::Dataset& dataset, User user,
                                           const std::vector<double>& weights) {
  const UncachedRuntime runtime;
  host::CheckedSampler sampler(configured, dataset, 7, runtime, nullptr);
  const std::vector<double> chances = stated_chances(sampler, dataset.graph(), user);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (size_t item = 0; item < weights.size(); ++item) {
    if (std::abs(chances.at(item) * total - weights[item]) <= 1e-4 * weights[item]) continue;
    return testing::AssertionFailure() << "probabilities " << testing::PrintToString(chances)
                                       << " for weights " << testing::PrintToString(weights);
  }
  return drawn_like(draw_for(sampler, dataset, std::vector<User>(10000, user), 3), weights);
}

}  // namespace antipode::test
