#include "plugins/models/gcn/slot_edges.hpp"

#include <array>
#include <cstring>

namespace antipode::gcn {

using kernels::Row;
using kernels::row_group;

// Copies go in pieces of this many slots, and may write past their end.
constexpr uint32_t piece = 8;

SlotEdges::SlotEdges(const kernels::SortedGraph& graph, const Host& host)
    : graph_(graph), host_(host), starts_(graph.rows()), ends_(graph.rows()) {
  uint32_t capacity = 0;
  for (const kernels::RowRange rows : graph.partition(host.threads())) {
    Part part{rows, capacity, 0, {}};
    for (Row first = rows.begin; first < rows.end; first += row_group) {
      uint32_t longest = 0;
      for (Row row = first; row < std::min(first + row_group, rows.end); ++row) {
        longest = std::max(longest, graph.degree(row));
      }
      capacity += row_group * longest;
      part.widest = std::max(part.widest, longest + piece);
    }
    capacity += piece;
    part.scratch.resize(size_t{row_group} * part.widest);
    parts_.push_back(std::move(part));
  }
  slots_.resize(capacity);
}

void SlotEdges::select(const std::vector<uint32_t>& slot_of) {
  host_.parallel_for(parts_.size(), [&](size_t part) { select(parts_[part], slot_of.data()); });
}

void SlotEdges::select(Part& part, const uint32_t* slot_of) {
  uint32_t next = part.first;
  for (Row first = part.rows.begin; first < part.rows.end; first += row_group) {
    const Row count = std::min(row_group, part.rows.end - first);
    uint32_t longest = 0;
    for (Row n = 0; n < count; ++n) {
      uint32_t* kept = &part.scratch[size_t{n} * part.widest];
      size_t length = 0;
      for (const Row neighbour : graph_.neighbours(first + n)) {
        const uint32_t slot = slot_of[neighbour];
        kept[length] = slot;
        length += slot != 0 ? 1 : 0;
      }
      longest = std::max(longest, static_cast<uint32_t>(length));
    }
    for (Row n = 0; n < count; ++n) {
      uint32_t* kept = &part.scratch[size_t{n} * part.widest];
      for (uint32_t at = 0; at < longest; at += piece) {
        std::memcpy(&slots_[next + at], kept + at, piece * sizeof *kept);
        std::memset(kept + at, 0, piece * sizeof *kept);  // the next group's padding
      }
      starts_[first + n] = next;
      ends_[first + n] = next += longest;
    }
  }
}

}  // namespace antipode::gcn
