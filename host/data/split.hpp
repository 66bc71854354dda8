#pragma once

#include "host/data/id_table.hpp"
#include "host/data/pairs.hpp"
#include "host/data/spec.hpp"

namespace antipode::host {

enum class HeldOutPart { validation, test };

// Moves that part's share of each user's pairs out of `pairs`. Where they have times the latest
// go, with ties by item. Otherwise the choice follows from the seed, the user's id and its items.
Lists hold_out(Pairs& pairs, HeldOutPart part, const SplitSpec& split, const Ids& user_ids,
               const ThreadPool& pool);

}  // namespace antipode::host
