#include "antipode/kernels/sorted_graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "antipode/error.hpp"

namespace antipode::kernels {

SortedGraph::SortedGraph(const Graph& graph) : users_(graph.users()), row_of_(graph.nodes()) {
  if (graph.pairs() > 1'000'000'000) throw Error("more than a billion training pairs");
  const auto others = [&](Node node) {
    return node < users_ ? graph.items_of(node) : graph.users_of(node - users_);
  };
  std::vector<Node> nodes(graph.nodes());
  std::iota(nodes.begin(), nodes.end(), 0);
  const auto busier = [&](Node a, Node b) { return others(a).size() > others(b).size(); };
  std::stable_sort(nodes.begin(), nodes.begin() + users_, busier);
  std::stable_sort(nodes.begin() + users_, nodes.end(), busier);

  offsets_.push_back(0);
  for (Row row = 0; row < rows(); ++row) {
    const auto degree = static_cast<uint32_t>(others(nodes[row]).size());
    row_of_[nodes[row]] = row;
    offsets_.push_back(offsets_.back() + degree);
    inverse_degrees_.push_back(static_cast<float>(1.0 / degree));
    root_degrees_.push_back(static_cast<float>(std::sqrt(degree)));
  }
  // Each row enters its neighbours' lists, which leaves every list ascending.
  columns_.resize(offsets_.back());
  std::vector<uint32_t> next = offsets_;
  for (Row row = 0; row < rows(); ++row) {
    const Node first = row < users_ ? users_ : 0;
    for (const uint32_t other : others(nodes[row])) columns_[next[row_of_[first + other]]++] = row;
  }
}

uint64_t SortedGraph::work(RowRange range) const {
  constexpr uint64_t edges_for_a_row = 8;
  return offsets_[range.end] - offsets_[range.begin] + edges_for_a_row * range.size();
}

std::vector<RowRange> SortedGraph::partition(size_t parts) const {
  std::vector<RowRange> ranges;
  Row begin = 0;
  for (size_t left = parts; left > 1; --left) {
    const uint64_t share = work({begin, rows()}) / left;
    const size_t groups = count_leading((rows() - begin) / row_group, [&](size_t group) {
      return work({begin, begin + static_cast<Row>(group) * row_group + row_group / 2}) < share;
    });
    ranges.push_back({begin, begin + static_cast<Row>(groups) * row_group});
    begin = ranges.back().end;
  }
  ranges.push_back({begin, rows()});
  return ranges;
}

}  // namespace antipode::kernels
