#pragma once

#include "antipode/host.hpp"
#include "antipode/kernels/sorted_graph.hpp"
#include "antipode/matrix.hpp"

namespace antipode {

// One slab of QᵀQ times some vectors over the items, in place. They are divided by the root degree,
// before and after. The users' rows are scratch.
void through_users(const kernels::SortedGraph& graph, float* slab);

// The right singular vectors of Q = Du^-1/2 R Di^-1/2 with the `count` greatest values, a column
// each, by the items' rows of the sorted graph.
Matrix leading_item_vectors(const kernels::SortedGraph& graph, size_t count, const Host& host);

}  // namespace antipode
