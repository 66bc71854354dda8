#pragma once

#include "antipode/kernels/graph_filter.hpp"

namespace antipode::kernels {

// One slab of a step, but for its signal. The result replaces `previous`, and the users' rows of
// `current` are scratch.
void filter_step(const SortedGraph& graph, FilterStep step, float* current, float* previous);

}  // namespace antipode::kernels
