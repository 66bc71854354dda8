// What an experiment file says about a run.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <algorithm>
#include "host/eval/metric.hpp"
#include "host/plugins/plugin.hpp"

namespace antipode::host {

// Part of each run's identity. Raise it when a change in the host changes any number.
inline constexpr int results_version = 1;

enum class PositivesScheme { by_user, by_pair, capped };

struct TrainSpec {
  uint32_t epochs = 1000;
  uint32_t batch_size = 2048;
  PositivesScheme positives = PositivesScheme::by_user;
  uint32_t max_positives = 10;  // for `capped` only
  uint32_t negatives = 1;       // the sampler's own, where it sets one
  uint32_t patience = 150;      // in epochs; 0 never stops early
};

enum class Select { validation, last, test };

struct EvalSpec {
  // The first one picks the epoch.
  std::vector<Metric> metrics{
      {MetricKind::ndcg, 10}, {MetricKind::recall, 10}, {MetricKind::precision, 10}};
  uint32_t every = 10;
  Select select = Select::validation;
  Cold cold = Cold::miss;
};

struct RunSpec {
  Configured model;
  std::optional<Configured> sampler;  // none unless it trains with a loss over scores
  TrainSpec train;
  EvalSpec eval;
  uint64_t seed = 1;

  bool trains() const { return model.plugin->can(ANTIPODE_TRAIN); }

  // Whether the sampler or one of its proposals lists the ability.
  bool sampler_can(std::string_view ability) const {
    Dependencies used;
    if (sampler) used.add(*sampler);
    return std::ranges::any_of(used.plugins,
                               [&](const Plugin* each) { return each->can(ability); });
  }
};

}  // namespace antipode::host
