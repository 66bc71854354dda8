#pragma once

#include <vector>

#include "antipode/kernels/best_items.hpp"
#include "host/eval/diverged.hpp"

namespace antipode::host {

using Recommendation = kernels::ScoredItem;
using Ranking = std::vector<Recommendation>;
using BestItems = kernels::BestItems<Diverged>;

}  // namespace antipode::host
