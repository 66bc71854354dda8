// An experiment file, checked but with its matrix not yet expanded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/experiment/grid.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

// A [[dataset]], [[model]] or [[sampler]] table.
struct PluginTable {
  Entry table;
  std::string label;
  Grid grid;
};

bool trains(const PluginTable& model);

// Whether a sampler's `models` or `datasets` has this label, or is left out.
bool admits(const PluginTable& sampler, const char* key, const std::string& label);

// A sampler that a model runs with.
struct Pairing {
  size_t sampler;
  Grid model_changes;  // from the sampler's `model`
};

struct Experiment {
  Experiment(const Entry& file, const Resolver& resolver);

  std::vector<PluginTable> datasets;
  std::vector<PluginTable> models;
  std::vector<PluginTable> samplers;
  Entry split_table;
  Grid split;
  Grid train;
  EvalSpec eval;
  std::string name;
  std::string baseline;
  std::vector<uint64_t> seeds;
  double timeout = 0;
  std::vector<std::vector<Pairing>> pairings;  // by model: none if it does not train
};

}  // namespace antipode::host
