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
  Row operator[](size_t n) const { return begin + static_cast<Row>(n); }
  bool contains(Row row) const { return row - begin < end - begin; }
};

// Row r's neighbours are columns[starts[r]] to columns[ends[r] - 1].
struct SparseRows {
  const uint32_t* starts;
  const uint32_t* ends;
  const Row* columns;
};

// The training graph with a row for each node: the users, then the items, each by falling degree.
// Neighbouring rows are then equally long, so the products' loops are predictable.
class SortedGraph {
 public:
  explicit SortedGraph(const Graph& graph);

  Row rows() const { return static_cast<Row>(row_of_.size()); }
  RowRange users() const { return {0, users_}; }
  RowRange items() const { return {users_, rows()}; }

  Row row_of(Node node) const { return row_of_[node]; }
  Row row_of_item(Item item) const { return row_of_[users_ + item]; }

  uint32_t degree(Row row) const { return offsets_[row + 1] - offsets_[row]; }
  std::span<const Row> neighbours(Row row) const {
    return {columns_.data() + offsets_[row], degree(row)};
  }
  SparseRows sparse() const { return {offsets_.data(), offsets_.data() + 1, columns_.data()}; }
  SparseRows without_edges() const { return {offsets_.data(), offsets_.data(), columns_.data()}; }

  const float* inverse_degrees() const { return inverse_degrees_.data(); }
  const float* root_degrees() const { return root_degrees_.data(); }

  // What a product over these rows costs, in edges.
  uint64_t work(RowRange range) const;
  // Ranges of about equal work, which start at multiples of row_group.
  std::vector<RowRange> partition(size_t parts) const;

 private:
  Row users_;
  std::vector<Row> row_of_;
  std::vector<uint32_t> offsets_;
  std::vector<Row> columns_;
  std::vector<float> inverse_degrees_;
  std::vector<float> root_degrees_;
};

}  // namespace antipode::kernels
