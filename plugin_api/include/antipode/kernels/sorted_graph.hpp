#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "antipode/graph.hpp"

namespace antipode::kernels {

using Row = uint32_t;

// The products sum this many rows side by side.
inline constexpr Row row_group = 4;

struct RowRange {
  Row begin;
  Row end;

  Row size() const { return end - begin; }
  bool contains(Row row) const { return row - begin < end - begin; }
};

// Sliced ELLPACK (Kreutzer et al. 2014): a group's rows take turns in the columns, and the shorter
// ones are padded with a blank. A column counts from the first row of its own side, so 16 bits
// serve for up to 65,535 users and as many items.
struct SparseRows {
  static constexpr size_t lookahead = 160;  // columns may be read this far past the end

  // The row that the columns of `row` count from.
  Row origin(Row row) const { return row < first_item_row ? first_item_row : 0; }
  size_t first_column(Row row) const { return group_starts[row / row_group] + row % row_group; }

  const uint32_t* group_starts;
  const uint16_t* narrow_columns;  // one of these two is null
  const uint32_t* wide_columns;
  const uint32_t* degrees;
  Row first_item_row;
  bool outgrows_cache;
};

// The training graph with a row for each node, in the order that makes products fastest: users
// before items, then by cluster, so that neighbours are near in memory, then by falling degree, so
// that a group's rows are about equally long.
//
// Rows with no node and no edge fill each side up to whole groups. A side's last row is always
// such a blank, and must be zero in whatever a product reads.
class SortedGraph {
 public:
  explicit SortedGraph(const Graph& graph);

  Row rows() const { return static_cast<Row>(degrees_.size()); }
  RowRange users() const { return {0, first_item_row_}; }
  RowRange items() const { return {first_item_row_, rows()}; }

  Node nodes() const { return static_cast<Node>(row_of_.size()); }
  Row row_of(Node node) const { return row_of_[node]; }
  Row row_of_item(Item item) const { return row_of_[first_item_node_ + item]; }

  uint32_t degree(Row row) const { return degrees_[row]; }
  // Both are 1 for a blank.
  const float* inverse_degrees() const { return inverse_degrees_.data(); }
  const float* root_degrees() const { return root_degrees_.data(); }

  SparseRows sparse() const;

  // What a product costs, in edges: over one row, or over whole groups.
  uint64_t work(Row row) const { return degrees_[row] + edges_for_a_row; }
  uint64_t work(RowRange groups) const;
  // Ranges of whole groups, with about equal work.
  std::vector<RowRange> partition(size_t parts) const;

 private:
  static constexpr uint64_t edges_for_a_row = 8;

  Node first_item_node_;
  Row first_item_row_;
  std::vector<Row> row_of_;
  std::vector<uint32_t> degrees_;
  std::vector<uint32_t> group_starts_;
  std::vector<uint16_t> narrow_columns_;
  std::vector<uint32_t> wide_columns_;
  std::vector<float> inverse_degrees_;
  std::vector<float> root_degrees_;
};

}  // namespace antipode::kernels
