#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/experiment/duplicates.hpp"
#include "host/experiment/plan.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

// What runs on a data set, for each seed.
struct Method {
  Cell cell;
  Json params;
};

// Expands the models with their losses, their samplers and the axes of [train], and refuses what
// cannot work together.
class Methods {
 public:
  Methods(const Experiment& experiment, const Resolver& resolver);

  std::vector<Method> on(const std::string& dataset_label);

  // A line for each sampler, and each key of a loss, that none of the methods so far has used.
  std::vector<std::string> notes() const;

 private:
  // A sampler with one value on each axis.
  struct SamplerPoint {
    Configured configured;
    Json params;
    std::optional<int64_t> negatives;
  };
  struct TrainPoint {
    TrainSpec spec;
    bool sets_negatives;
  };

  void add_model(size_t table, const Combination& model, const std::string& dataset_label);
  void add_pairing(const PluginTable& source, const Combination& model, const Pairing& pairing);
  Method without_sampler(const PluginTable& source, Combination model);
  void add(Method method, const PluginTable& source);

  const Experiment& experiment_;
  const Resolver& resolver_;
  std::vector<std::vector<Combination>> models_;  // these two by table
  std::vector<std::vector<SamplerPoint>> samplers_;
  std::vector<TrainPoint> trainings_;
  std::map<std::pair<std::string, std::string>, bool> is_used_;  // by a key's place and name
  std::map<size_t, bool> has_run_;                               // by sampler
  std::vector<Method> methods_;                                  // these two for one data set
  Duplicates duplicates_;
};

}  // namespace antipode::host
