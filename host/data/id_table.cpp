#include "host/data/id_table.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace antipode::host {
namespace {

constexpr size_t longest_packed_id = 7;

// A short id is its own key, so that finding it touches one cache line. A longer one is hashed.
uint64_t id_key(std::string_view id) {
  if (id.size() > longest_packed_id) return std::hash<std::string_view>()(id) | uint64_t{1} << 63U;
  uint64_t key = 1;
  for (const char byte : id) key = key << 8U | static_cast<unsigned char>(byte);
  return key;
}

}  // namespace

size_t IdTable::home(uint64_t key) const {
  constexpr uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  key *= golden_ratio;
  return (key ^ key >> 32U) * golden_ratio >> (64 - bits_);
}

void IdTable::prefetch(std::string_view id) const { __builtin_prefetch(&slots_[home(id_key(id))]); }

uint32_t IdTable::number(std::string_view id) {
  const uint64_t key = id_key(id);
  size_t place = home(key);
  for (; slots_[place].key != 0; place = (place + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[place];
    if (slot.key == key && (id.size() <= longest_packed_id || ids_[slot.number] == id)) {
      return slot.number;
    }
  }
  const auto fresh = static_cast<uint32_t>(ids_.size());
  slots_[place] = {key, fresh};
  ids_.push_back(id);
  if (2 * ids_.size() > slots_.size()) grow();
  return fresh;
}

void IdTable::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(size_t{1} << ++bits_))) {
    if (slot.key == 0) continue;
    size_t place = home(slot.key);
    while (slots_[place].key != 0) place = (place + 1) & (slots_.size() - 1);
    slots_[place] = slot;
  }
}

SortedIds IdTable::sorted() const {
  std::vector<uint32_t> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](uint32_t left, uint32_t right) {
    return std::pair(ids_[left].size(), ids_[left]) < std::pair(ids_[right].size(), ids_[right]);
  });
  SortedIds result{{}, std::vector<uint32_t>(size())};
  for (uint32_t place = 0; place < order.size(); ++place) {
    result.ids.push_back(ids_[order[place]]);
    result.places[order[place]] = place;
  }
  return result;
}

}  // namespace antipode::host
