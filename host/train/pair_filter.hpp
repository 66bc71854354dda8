#pragma once

#include <bitset>
#include <vector>

#include "antipode/graph.hpp"

namespace antipode::host {

// Graph::has for pairs that are mostly absent. One cache line a user rules out most of them without
// a search.
class PairFilter {
 public:
  explicit PairFilter(const Graph& graph) : graph_(graph), residues_(graph.users()) {
    for (User user = 0; user < graph.users(); ++user) {
      for (const Item item : graph.items_of(user)) residues_[user][item % bits] = true;
    }
  }

  bool has(User user, Item item) const {
    return residues_[user][item % bits] && graph_.has(user, item);
  }

 private:
  static constexpr size_t bits = 512;

  Graph graph_;
  std::vector<std::bitset<bits>> residues_;
};

}  // namespace antipode::host
