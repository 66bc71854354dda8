#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "antipode/graph.hpp"
#include "antipode/network/measure.hpp"

namespace antipode {

// One bit for each user of a block.
struct alignas(32) Sources {
  static constexpr uint32_t count = 256;
  std::array<uint64_t, count / 64> words{};

  bool any() const { return (words[0] | words[1] | words[2] | words[3]) != 0; }
  void set(uint32_t source) { words[source / 64] |= uint64_t{1} << (source % 64); }
  Sources& operator|=(const Sources& other) {
    for (size_t n = 0; n < words.size(); ++n) words[n] |= other.words[n];
    return *this;
  }
  Sources without(const Sources& other) const {
    Sources rest;
    for (size_t n = 0; n < words.size(); ++n) rest.words[n] = words[n] & ~other.words[n];
    return rest;
  }
};

// Breadth-first search from a block of users at once (Then et al. 2014). An item first met in round
// r is 2 r - 1 edges away. For each bit of r, the result has the sources for which that bit is
// set, by item; r is 0 where there is no path.
std::vector<std::vector<Sources>> search_rounds(const Graph& graph, UserRange users);

}  // namespace antipode
