#include "host/data/dataset.hpp"

#include <numeric>

namespace antipode::host {

Lists transposed(const Lists& lists, size_t count) {
  Lists result{std::vector<uint64_t>(count + 1), std::vector<uint32_t>(lists.values.size())};
  for (const uint32_t value : lists.values) ++result.offsets[value + 1];
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  std::vector<uint64_t> next = result.offsets;
  for (uint32_t list = 0; list < lists.size(); ++list) {
    for (const uint32_t value : lists[list]) result.values[next[value]++] = list;
  }
  return result;
}

uint64_t HeldOut::cold_pairs() const {
  return std::accumulate(cold_items.begin(), cold_items.end(), cold_user_pairs);
}

Graph Dataset::graph() const {
  return Graph({sizeof(antipode_graph), static_cast<uint32_t>(train.size()),
                static_cast<uint32_t>(train_by_item.size()), train.offsets.data(),
                train.values.data(), train_by_item.offsets.data(), train_by_item.values.data()});
}

}  // namespace antipode::host
