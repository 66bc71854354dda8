// Cleaning: rows become sets of pairs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "host/data/dataset.hpp"
#include "host/data/rows.hpp"
#include "host/system/threads.hpp"

namespace antipode::host {

struct Pairs {
  Lists items;                // by user
  std::vector<double> times;  // beside items.values, or empty

  uint64_t size() const { return items.values.size(); }

  // Keeps the pairs for which keep(user, index) holds, asking in order. Returns how many went.
  template <class Keep>
  uint64_t retain(Keep keep) {
    const uint64_t before = size();
    uint64_t kept = 0;
    uint64_t index = 0;
    for (uint32_t user = 0; user < items.size(); ++user) {
      for (; index < items.offsets[user + 1]; ++index) {
        if (!keep(user, index)) continue;
        if (!times.empty()) times[kept] = times[index];
        items.values[kept++] = items.values[index];
      }
      items.offsets[user + 1] = kept;
    }
    items.values.resize(kept);
    if (!times.empty()) times.resize(kept);
    return before - kept;
  }
};

// Each distinct pair once, with its earliest time. No row's time is NaN.
Pairs distinct_pairs(RowList rows, const SortedIds& users, const SortedIds& items,
                     const ThreadPool& pool);

// Removes the pairs that `other` has too, and returns their number.
uint64_t subtract(Pairs& pairs, const Lists& other);

// Leaves the largest part in which each user and each item has at least so many pairs.
void keep_core(Pairs& pairs, size_t items, uint32_t user_core, uint32_t item_core);

// How many pairs each item has.
std::vector<uint32_t> item_degrees(const Lists& lists, size_t items);

// Calls task(user) for each user, on all threads.
template <class Task>
void for_each_user(const Lists& lists, const ThreadPool& pool, Task task) {
  constexpr size_t grain = 512;
  pool.parallel_for((lists.size() + grain - 1) / grain, [&](size_t range) {
    const size_t end = std::min(lists.size(), (range + 1) * grain);
    for (size_t user = range * grain; user < end; ++user) task(user);
  });
}

}  // namespace antipode::host
