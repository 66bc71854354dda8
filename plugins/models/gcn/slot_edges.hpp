#pragma once

#include <vector>

#include "antipode/host.hpp"
#include "antipode/kernels/sorted_graph.hpp"

namespace antipode::gcn {

// The graph's edges into the few rows that have a gradient, which is all that the first backward
// product reads. They lead to slots. Each group of rows is padded to one length with slot 0.
class SlotEdges {
 public:
  SlotEdges(const kernels::SortedGraph& graph, const Host& host);

  void select(const std::vector<uint32_t>& slot_of);
  kernels::SparseRows sparse() const { return {starts_.data(), ends_.data(), slots_.data()}; }

 private:
  struct Part {
    kernels::RowRange rows;
    uint32_t first;  // in slots_
    uint32_t widest;
    std::vector<uint32_t> scratch;
  };

  void select(Part& part, const uint32_t* slot_of);

  const kernels::SortedGraph& graph_;
  Host host_;
  std::vector<Part> parts_;
  std::vector<uint32_t> starts_;
  std::vector<uint32_t> ends_;
  std::vector<uint32_t> slots_;
};

}  // namespace antipode::gcn
