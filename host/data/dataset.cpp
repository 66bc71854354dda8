#include "host/data/dataset.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "host/system/input_error.hpp"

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

User find_user(const Dataset& dataset, const std::string& id) {
  const auto user = std::ranges::find(dataset.user_ids, id);
  if (user == dataset.user_ids.end()) {
    throw InputError(
        fmt::format("user '{}' has no training pair in this data, whose ids look like '{}'", id,
                    dataset.user_ids.front()));
  }
  return static_cast<User>(user - dataset.user_ids.begin());
}

}  // namespace antipode::host
