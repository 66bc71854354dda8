#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "antipode/abi.h"
#include "antipode/random.hpp"

namespace antipode {

using User = uint32_t;
using Item = uint32_t;
using Node = uint32_t;

// How many indices below `count` pass `test`, where those that pass come first. It has no
// branch to mispredict, which makes it several times faster than std::partition_point here.
template <class Test>
size_t count_leading(size_t count, Test test) {
  if (count == 0) return 0;
  size_t first = 0;
  while (count > 1) {
    const size_t half = count / 2;
    first += half * static_cast<size_t>(test(first + half - 1));
    count -= half;
  }
  return first + static_cast<size_t>(test(first));
}

inline bool sorted_contains(std::span<const uint32_t> sorted, uint32_t value) {
  const size_t place = count_leading(sorted.size(), [&](size_t n) { return sorted[n] < value; });
  return place < sorted.size() && sorted[place] == value;
}

// A view of the training pairs. A user's candidates are the items that it has no pair with.
class Graph {
 public:
  explicit Graph(const antipode_graph& graph) : graph_(graph) {}

  uint32_t users() const { return graph_.users; }
  uint32_t items() const { return graph_.items; }
  uint32_t nodes() const { return users() + items(); }
  uint64_t pairs() const { return graph_.user_offsets[users()]; }
  Node node_of(Item item) const { return users() + item; }

  std::span<const Item> items_of(User user) const {
    return {graph_.user_items + graph_.user_offsets[user],
            graph_.user_items + graph_.user_offsets[user + 1]};
  }
  std::span<const User> users_of(Item item) const {
    return {graph_.item_users + graph_.item_offsets[item],
            graph_.item_users + graph_.item_offsets[item + 1]};
  }

  uint32_t degree(Node node) const {
    return static_cast<uint32_t>(
        (node < users() ? items_of(node) : users_of(node - users())).size());
  }
  template <class Visit>
  void for_each_neighbour(Node node, Visit visit) const {
    const Node first = node < users() ? users() : 0;
    for (const uint32_t other : node < users() ? items_of(node) : users_of(node - users()))
      visit(first + other);
  }

  void prefetch(User user) const {
    const auto items = items_of(user);
    for (const Item* at : {&items.front(), &items[items.size() / 2], &items.back()}) {
      __builtin_prefetch(at);
    }
    asm volatile("");  // or GCC drops the call, as having no effect
  }

  bool has(User user, Item item) const { return sorted_contains(items_of(user), item); }

  uint32_t candidates(User user) const {
    return items() - static_cast<uint32_t>(items_of(user).size());
  }

  // The user's candidate of this rank, in item order.
  Item candidate(User user, uint32_t rank) const {
    const auto seen = items_of(user);
    return rank + static_cast<Item>(
                      count_leading(seen.size(), [&](size_t n) { return seen[n] - n <= rank; }));
  }

  // Replaces each rank by that candidate.
  void to_candidates(User user, std::span<uint32_t> ranks) const {
    constexpr size_t abreast = 8;
    const auto seen = items_of(user);
    // On a short list, one vectorised pass for several ranks beats a search for each.
    for (; ranks.size() >= abreast && seen.size() <= 96; ranks = ranks.subspan(abreast)) {
      using Lanes = int32_t __attribute__((vector_size(16)));
      std::array<Lanes, 2> wanted;
      std::memcpy(&wanted, ranks.data(), sizeof wanted);
      std::array<Lanes, 2> found = wanted;
      for (size_t n = 0; n < seen.size(); ++n) {
        const auto before = static_cast<int32_t>(seen[n] - n) - 1;
        for (size_t half = 0; half < 2; ++half) found[half] -= wanted[half] > before;
      }
      std::memcpy(ranks.data(), &found, sizeof found);
    }
    for (uint32_t& rank : ranks) rank = candidate(user, rank);
  }

  Item uniform_candidate(User user, Random& random) const {
    return candidate(user, random.below(candidates(user)));
  }

  const antipode_graph& abi() const { return graph_; }

 private:
  antipode_graph graph_;
};

}  // namespace antipode
