#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "antipode/network_sampler.hpp"
#include "plugins/samplers/path_length/search.hpp"

namespace antipode {
namespace {

using BitSquare = std::array<uint64_t, 64>;

// Swaps ever smaller blocks across the diagonal.
void transpose(BitSquare& rows) {
  uint64_t mask = UINT32_MAX;
#pragma GCC unroll 6
  for (unsigned size = 32; size != 0; size /= 2, mask ^= mask << size) {
    for (unsigned first = 0; first < 64; first += 2 * size) {
      for (unsigned row = first; row < first + size; ++row) {
        const uint64_t differing = ((rows[row] >> size) ^ rows[row + size]) & mask;
        rows[row] ^= differing << size;
        rows[row + size] ^= differing;
      }
    }
  }
}

// A plane's bits for 64 of its sources: for each of them in turn, `words` words over the items.
std::vector<uint64_t> by_source(const std::vector<Sources>& plane, size_t word, size_t words) {
  std::vector<uint64_t> bits(64 * words);
  for (size_t at = 0; at < words; ++at) {
    BitSquare square{};
    for (size_t n = 0; n < std::min<size_t>(64, plane.size() - 64 * at); ++n) {
      square[n] = plane[64 * at + n].words[word];
    }
    transpose(square);
    for (size_t source = 0; source < 64; ++source) bits[source * words + at] = square[source];
  }
  return bits;
}

// Each bit of a byte, as a number of its own.
constexpr auto bits_of_byte = [] {
  std::array<std::array<int32_t, 8>, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    for (size_t bit = 0; bit < 8; ++bit)
      table[byte][bit] = static_cast<int32_t>((byte >> bit) & 1U);
  }
  return table;
}();

}  // namespace

// The edges on the shortest path. With no path: the user's greatest finite distance, plus 2.
class PathLength : public Measure {
 public:
  static About about() { return {"path_length", "By the length of the shortest path to the item"}; }

  explicit PathLength(const Setup& setup) : graph_(setup.graph()) {}

  uint32_t block_users() const override { return Sources::count; }
  uint64_t block_bytes() const override { return uint64_t{graph_.nodes()} * sizeof(Sources) * 6; }

  // No two nodes of a component are farther apart than twice the depth of a search from any one.
  uint32_t greatest_whole_value() const override {
    std::vector<uint32_t> depths(graph_.nodes());
    std::vector<Node> queue;
    for (User start = 0; start < graph_.users(); ++start) {
      if (depths[start] != 0) continue;
      depths[start] = 1;
      queue.assign(1, start);
      for (size_t next = 0; next < queue.size(); ++next) {
        const Node node = queue[next];
        graph_.for_each_neighbour(node, [&](Node other) {
          if (depths[other] != 0) return;
          depths[other] = depths[node] + 1;
          queue.push_back(other);
        });
      }
    }
    return 2 * std::ranges::max(depths);
  }

  void compute(UserRange users, const RowSink& sink) const override {
    static_assert(std::endian::native == std::endian::little);
    const std::vector<std::vector<Sources>> planes = search_rounds(graph_, users);
    const size_t words = (graph_.items() + 63) / 64;
    std::vector<std::vector<uint64_t>> bits(planes.size());
    std::vector<int32_t> rounds(64 * words);
    std::vector<float> row(graph_.items());
    for (uint32_t source = 0; source < users.size(); ++source) {
      for (size_t plane = 0; source % 64 == 0 && plane < planes.size(); ++plane) {
        bits[plane] = by_source(planes[plane], source / 64, words);
      }
      std::array<int32_t, 8> latest{};
      for (size_t byte = 0; byte < 8 * words; ++byte) {
        std::array<int32_t, 8> eight{};
        for (size_t plane = planes.size(); plane-- > 0;) {
          const auto* bytes = reinterpret_cast<const uint8_t*>(&bits[plane][source % 64 * words]);
#pragma GCC unroll 1
          for (size_t n = 0; n < 8; ++n) eight[n] = 2 * eight[n] + bits_of_byte[bytes[byte]][n];
        }
#pragma GCC unroll 1
        for (size_t n = 0; n < 8; ++n) latest[n] = std::max(latest[n], eight[n]);
        std::ranges::copy(eight, &rounds[8 * byte]);
      }
      const int32_t beyond = std::ranges::max(latest) + 1;
      for (size_t item = 0; item < row.size(); ++item) {
        row[item] = static_cast<float>(2 * (rounds[item] == 0 ? beyond : rounds[item]) - 1);
      }
      sink(users.begin + source, row);
    }
  }

 private:
  Graph graph_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MEASURE(antipode::PathLength)
