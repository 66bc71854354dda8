#pragma once

#include <cstdint>
#include <vector>

#include "antipode/graph.hpp"

namespace antipode::kernels {

// For each node, one of `count` clusters that have about equally many edges and keep most inside.
std::vector<uint32_t> find_clusters(const Graph& graph, uint32_t count);

}  // namespace antipode::kernels
