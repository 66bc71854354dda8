#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "antipode/graph.hpp"

namespace antipode {

struct UserRange {
  User begin;
  User end;

  uint32_t size() const { return end - begin; }
};

// Takes x(user, item) for all items. The values are finite and not negative; those of the user's
// training items are ignored.
using RowSink = std::function<void(User user, std::span<const float> row)>;

// A number for each user and item, worked out from the training graph. It is all that a network
// sampler supplies. It must not depend on the run's seed: all seeds share it.
class Measure {
 public:
  virtual ~Measure() = default;

  // Gives `sink` the row of each of these users. Several threads call this at once.
  virtual void compute(UserRange users, const RowSink& sink) const = 0;

  // Work that all blocks need. It is called once before the first block, and not at all if the
  // measure is in the cache.
  virtual void prepare() {}
  // The most users that `compute` is given. Blocks start at multiples of it.
  virtual uint32_t block_users() const { return 16; }
  // The memory that one `compute` holds. Fewer run at once if the budget calls for it.
  virtual uint64_t block_bytes() const { return 0; }
  // If all values are whole numbers up to some bound, that bound: they then take less room.
  virtual uint32_t greatest_whole_value() const { return 0; }
};

}  // namespace antipode
