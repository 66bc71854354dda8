#pragma once

#include <cstdint>
#include <string>

#include "host/data/id_table.hpp"
#include "host/data/pairs.hpp"
#include "host/data/spec.hpp"

namespace antipode::host {

enum class HeldOutPart { validation, test };

struct SplitContext {
  const SplitSpec& split;
  bool by_time;  // if so, the pairs have times
  const Ids& user_ids;
  const Ids& item_ids;
  const ThreadPool& pool;
};

struct Cut {
  Lists items;
  std::string rule;         // how they were chosen, as in "random 20% of each user"
  uint64_t tied_users = 0;  // for whom the seed chose among pairs of equal time
};

// Moves that part out of `pairs`. Throws InputError if a cut for all users leaves a side empty.
Cut hold_out(Pairs& pairs, HeldOutPart part, const SplitContext& context);

}  // namespace antipode::host
