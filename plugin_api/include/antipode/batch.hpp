// The examples of a step and their negatives. abi.h gives the shapes.
#pragma once

#include <cstdint>
#include <span>

#include "antipode/abi.h"
#include "antipode/graph.hpp"

namespace antipode {

struct Batch {
  std::span<const User> users;
  std::span<const Item> positives;
  uint32_t negatives = 1;
  uint32_t epoch = 0;
  uint64_t position = 0;

  size_t size() const { return users.size(); }

  static Batch from(const antipode_batch& batch) {
    return {{batch.users, batch.count},
            {batch.positives, batch.count},
            batch.negatives,
            batch.epoch,
            batch.position};
  }
  antipode_batch abi() const {
    return {sizeof(antipode_batch),
            static_cast<uint32_t>(size()),
            negatives,
            epoch,
            position,
            users.data(),
            positives.data()};
  }
};

using Layout = antipode_layout;
using Negatives = antipode_negatives;

inline size_t count_negatives(const Batch& batch, Layout layout) {
  return (layout.form == ANTIPODE_FORM_SHARED ? 1 : batch.size()) * layout.width;
}

inline Negatives item_negatives(Item* items, uint32_t width) {
  Negatives negatives{};
  negatives.size = sizeof negatives;
  negatives.layout = {ANTIPODE_FORM_ITEMS, width};
  negatives.items = items;
  return negatives;
}

}  // namespace antipode
