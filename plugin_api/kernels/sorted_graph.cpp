#include "antipode/kernels/sorted_graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "antipode/error.hpp"
#include "kernels/clusters.hpp"

namespace antipode::kernels {
namespace {

// Up to here, the side of a slab that a product reads fits a core's own cache.
constexpr Row rows_in_cache = 12288;

// A cluster is to stay in the second-level cache or, where all rows fit there, in the first.
Row rows_in_cluster(const Graph& graph) { return graph.nodes() > rows_in_cache ? 2048 : 1024; }

std::vector<Node> sorted_nodes(const Graph& graph) {
  const std::vector<uint32_t> cluster_of =
      find_clusters(graph, graph.nodes() / rows_in_cluster(graph));
  std::vector<std::tuple<bool, uint32_t, uint32_t, Node>> keys(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) {
    // Hubs reach all clusters, and would stretch their groups far past the other rows there.
    const bool hub = graph.degree(node) > rows_in_cluster(graph) / 8;
    keys[node] = {node >= graph.users(), hub ? 0 : 1 + cluster_of[node], ~graph.degree(node), node};
  }
  std::ranges::sort(keys);
  std::vector<Node> nodes(keys.size());
  std::ranges::transform(keys, nodes.begin(), [](const auto& key) { return std::get<3>(key); });
  return nodes;
}

Row whole_groups(Row rows) { return (rows + row_group - 1) / row_group * row_group; }

}  // namespace

SortedGraph::SortedGraph(const Graph& graph)
    : first_item_node_(graph.users()),
      first_item_row_(whole_groups(graph.users() + 1)),
      row_of_(graph.nodes()),
      degrees_(first_item_row_ + whole_groups(graph.items() + 1)),
      group_starts_{0} {
  if (graph.pairs() > 500'000'000) throw Error("more than 500 million training pairs");
  const std::vector<Node> nodes = sorted_nodes(graph);
  for (Node place = 0; place < nodes.size(); ++place) {
    const Row row = place < graph.users() ? place : place - graph.users() + first_item_row_;
    row_of_[nodes[place]] = row;
    degrees_[row] = graph.degree(nodes[place]);
  }
  std::vector<uint32_t> next(rows());
  for (Row row = 0; row < rows(); ++row) {
    const double degree = std::max(degrees_[row], 1U);
    inverse_degrees_.push_back(static_cast<float>(1 / degree));
    root_degrees_.push_back(static_cast<float>(std::sqrt(degree)));
    if (row % row_group == 0) {
      const uint32_t longest = std::ranges::max(std::span(&degrees_[row], row_group));
      group_starts_.push_back(group_starts_.back() + row_group * longest);
    }
    next[row] = group_starts_[row / row_group] + row % row_group;
  }
  const auto fill = [&]<class Column>(std::vector<Column>& columns) {
    columns.resize(group_starts_[first_item_row_ / row_group],
                   static_cast<Column>(items().size() - 1));
    columns.resize(group_starts_.back() + SparseRows::lookahead,
                   static_cast<Column>(users().size() - 1));
    // Each row enters its neighbours' lists, which leaves every list ascending.
    for (const Node node : nodes) {
      const Row column = row_of_[node] - (node < graph.users() ? 0 : first_item_row_);
      graph.for_each_neighbour(node, [&](Node other) {
        uint32_t& place = next[row_of_[other]];
        columns[std::exchange(place, place + row_group)] = static_cast<Column>(column);
      });
    }
  };
  std::max(users().size(), items().size()) - 1 <= UINT16_MAX ? fill(narrow_columns_)
                                                             : fill(wide_columns_);
}

SparseRows SortedGraph::sparse() const {
  const bool narrow = wide_columns_.empty();
  return {group_starts_.data(),
          narrow ? narrow_columns_.data() : nullptr,
          narrow ? nullptr : wide_columns_.data(),
          degrees_.data(),
          first_item_row_,
          rows() > rows_in_cache};
}

uint64_t SortedGraph::work(RowRange groups) const {
  return group_starts_[groups.end / row_group] - group_starts_[groups.begin / row_group] +
         edges_for_a_row * groups.size();
}

std::vector<RowRange> SortedGraph::partition(size_t parts) const {
  std::vector<RowRange> ranges;
  Row begin = 0;
  for (size_t left = parts; left > 1; --left) {
    const uint64_t share = work({begin, rows()}) / left;
    const auto through = [&](size_t groups) {
      return RowRange{begin, begin + static_cast<Row>(groups) * row_group};
    };
    ranges.push_back(through(count_leading((rows() - begin) / row_group, [&](size_t group) {
      return work(through(group)) + work(through(group + 1)) < 2 * share;
    })));
    begin = ranges.back().end;
  }
  ranges.push_back({begin, rows()});
  return ranges;
}

}  // namespace antipode::kernels
