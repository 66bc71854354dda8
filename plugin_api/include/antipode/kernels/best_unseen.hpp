#pragma once

#include <functional>
#include <span>

#include "antipode/graph.hpp"
#include "antipode/host.hpp"
#include "antipode/kernels/best_items.hpp"
#include "antipode/matrix.hpp"

namespace antipode::kernels {

// Adds to scores[users][items], which are zeros, for up to GraphFilter::users_at_once users.
using AddScores = std::function<void(std::span<const User> users, MatrixMap scores)>;

// Calls take(user, list) for every user, on the host's threads and with progress. A list holds the
// user's `count` best candidates under a graph filter, or all if they are fewer: best first, and
// ties by item number. For ChebyCF's filter:
//
//   const auto filter = GraphFilter::chebyshev(graph, sorted, plateau_coefficients(8, 1.5), 0.4);
//   for_best_unseen(graph, 200, host,
//                   [&](auto users, MatrixMap scores) { filter.add_scores(users, scores); }, take);
void for_best_unseen(const Graph& graph, size_t count, const Host& host,
                     const AddScores& add_scores,
                     const std::function<void(User, std::span<const ScoredItem>)>& take);

}  // namespace antipode::kernels
