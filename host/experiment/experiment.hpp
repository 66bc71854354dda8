// An experiment file, checked but with its matrix not yet expanded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/experiment/grid.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

// A [[dataset]], [[model]] or [[sampler]] table.
struct Ingredient {
  Entry table;
  std::string label;
  Grid grid;
};

struct Experiment {
  Experiment(const Entry& file, const Surroundings& surroundings);

  std::vector<Ingredient> datasets;
  std::vector<Ingredient> models;
  std::vector<Ingredient> samplers;
  Entry split_table;
  Grid split;
  Grid train;
  EvalSpec eval;
  std::string name;
  std::string baseline;
  std::vector<uint64_t> seeds;
  double timeout = 0;
  // For each model, the samplers that it runs with: none if it does not train.
  std::vector<std::vector<size_t>> partners;
};

}  // namespace antipode::host
