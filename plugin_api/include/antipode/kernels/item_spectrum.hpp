#pragma once

#include "antipode/host.hpp"
#include "antipode/kernels/sorted_graph.hpp"
#include "antipode/matrix.hpp"

namespace antipode::kernels {

// Eigenvectors of P = QᵀQ, which are the right singular vectors of Q = Du^-½ R Di^-½.
struct ItemSpectrum {
  Matrix vectors;             // a column each, by the items' rows of the sorted graph
  Eigen::RowVectorXf values;  // P's, falling from 1
};

// Those with the `count` greatest values, or all. They depend on no seed.
ItemSpectrum item_spectrum(const SortedGraph& graph, size_t count, const Host& host);

}  // namespace antipode::kernels
