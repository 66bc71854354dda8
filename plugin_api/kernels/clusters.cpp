// Label propagation with a modularity penalty (Barber and Clark 2009).
#include "kernels/clusters.hpp"

#include <utility>

namespace antipode::kernels {

std::vector<uint32_t> find_clusters(const Graph& graph, uint32_t count) {
  constexpr int rounds = 8;
  constexpr double crowding = 3;  // how strongly a large cluster repels
  std::vector<uint32_t> cluster_of(graph.nodes());
  if (count <= 1) return cluster_of;

  std::vector<double> volumes(count);
  for (Node node = 0; node < graph.nodes(); ++node) {
    cluster_of[node] = (node * 2654435761U >> 8U) % count;
    volumes[cluster_of[node]] += graph.degree(node);
  }
  std::vector<uint32_t> votes(count);
  std::vector<uint32_t> voted(size_t{count} + 1);
  for (int round = 0; round < rounds; ++round) {
    for (Node node = 0; node < graph.nodes(); ++node) {
      size_t choices = 0;
      graph.for_each_neighbour(node, [&](Node other) {
        voted[choices] = cluster_of[other];
        choices += votes[cluster_of[other]]++ == 0 ? 1 : 0;
      });
      const double degree = graph.degree(node);
      const double price = crowding * degree / (2 * static_cast<double>(graph.pairs()));
      uint32_t& own = cluster_of[node];
      volumes[own] -= degree;
      double best = votes[own] - price * volumes[own];
      for (const uint32_t cluster : std::span(voted).first(choices)) {
        const double gain = std::exchange(votes[cluster], 0) - price * volumes[cluster];
        own = gain > best ? cluster : own;
        best = std::max(best, gain);
      }
      volumes[own] += degree;
    }
  }
  return cluster_of;
}

}  // namespace antipode::kernels
