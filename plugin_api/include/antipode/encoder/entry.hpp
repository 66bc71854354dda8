#pragma once

#include <cstdint>

#include "antipode/kernels/sorted_graph.hpp"

namespace antipode::encoder {

// One number of a layer, as a hook sees it. The encoder keeps each row divided by `root`, so true
// values are product * root and weight * root, and a hook returns its result in the same unit.
struct Entry {
  float product;  // of the graph with the layer below
  float weight;   // of layer 0, in the same place
  float root;     // of the node's degree
  uint32_t layer;
  kernels::Row row;
  uint32_t column;
};

struct NoHook {};

template <class Own>
concept HookWithGradient = requires {
  &Own::slope_in_product;
};

}  // namespace antipode::encoder
