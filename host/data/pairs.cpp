#include "host/data/pairs.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace antipode::host {
namespace {

Pairs grouped_by_user(const RowList& rows, const SortedIds& users, const SortedIds& items) {
  Pairs pairs{
      {std::vector<uint64_t>(users.ids.size() + 1), std::vector<uint32_t>(rows.items.size())},
      std::vector<double>(rows.times.size())};
  std::vector<uint64_t>& offsets = pairs.items.offsets;
  for (const uint32_t user : rows.users) ++offsets[users.places[user] + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  std::vector<uint64_t> next = offsets;
  for (size_t row = 0; row < rows.users.size(); ++row) {
    const uint64_t index = next[users.places[rows.users[row]]]++;
    pairs.items.values[index] = items.places[rows.items[row]];
    if (!rows.times.empty()) pairs.times[index] = rows.times[row];
  }
  return pairs;
}

void sort_by_item_and_time(Pairs& pairs, size_t user) {
  const uint64_t first = pairs.items.offsets[user];
  const std::span items(pairs.items.values.data() + first, pairs.items[user].size());
  if (pairs.times.empty()) return std::sort(items.begin(), items.end());
  double* times = pairs.times.data() + first;
  std::vector<std::pair<uint32_t, double>> sorted(items.size());
  for (size_t n = 0; n < items.size(); ++n) sorted[n] = {items[n], times[n]};
  std::sort(sorted.begin(), sorted.end());
  for (size_t n = 0; n < items.size(); ++n) std::tie(items[n], times[n]) = sorted[n];
}

}  // namespace

Pairs distinct_pairs(RowList rows, const SortedIds& users, const SortedIds& items,
                     const ThreadPool& pool) {
  Pairs pairs = grouped_by_user(std::exchange(rows, {}), users, items);
  for_each_user(pairs.items, pool, [&](size_t user) { sort_by_item_and_time(pairs, user); });
  std::pair previous(UINT32_MAX, UINT32_MAX);
  pairs.retain([&](uint32_t user, uint64_t index) {
    const std::pair current(user, pairs.items.values[index]);
    return std::exchange(previous, current) != current;
  });
  return pairs;
}

uint64_t subtract(Pairs& pairs, const Lists& other) {
  return pairs.retain([&](uint32_t user, uint64_t index) {
    return !sorted_contains(other[user], pairs.items.values[index]);
  });
}

std::vector<uint32_t> item_degrees(const Lists& lists, size_t items) {
  std::vector<uint32_t> degrees(items);
  for (const uint32_t item : lists.values) ++degrees[item];
  return degrees;
}

// Peels nodes off one by one, so that the time is linear however long the chain of removals.
void keep_core(Pairs& pairs, size_t items, uint32_t user_core, uint32_t item_core) {
  struct Side {
    const Lists& neighbours;
    uint32_t core;
    std::vector<uint32_t> degrees = {};
    std::vector<uint32_t> leaving = {};
  };
  const Lists by_item = transposed(pairs.items, items);
  Side user_side{pairs.items, user_core};
  Side item_side{by_item, item_core};
  for (Side* side : {&user_side, &item_side}) {
    for (uint32_t node = 0; node < side->neighbours.size(); ++node) {
      side->degrees.push_back(static_cast<uint32_t>(side->neighbours[node].size()));
      if (side->degrees.back() < side->core) side->leaving.push_back(node);
    }
  }
  const auto peel = [](Side& side, Side& other) {
    for (const uint32_t node : std::exchange(side.leaving, {})) {
      for (const uint32_t neighbour : side.neighbours[node]) {
        if (other.degrees[neighbour]-- == other.core) other.leaving.push_back(neighbour);
      }
    }
  };
  do {
    peel(user_side, item_side);
    peel(item_side, user_side);
  } while (!user_side.leaving.empty());
  pairs.retain([&](uint32_t user, uint64_t index) {
    return user_side.degrees[user] >= user_core &&
           item_side.degrees[pairs.items.values[index]] >= item_core;
  });
}

}  // namespace antipode::host
