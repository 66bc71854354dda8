// The keys of [split].
#pragma once

#include "host/data/spec.hpp"
#include "host/experiment/grid.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

Schema split_schema();
Grid split_grid(Entry table, const Resolver& resolver);
SplitSpec split_spec(const Combination& combination);

// Leaves out the settings that have no effect on this data set.
Json split_params(const SplitSpec& split, const DatasetSpec& dataset);
// The reverse.
SplitSpec split_from_params(Json params, const Place& place, const Resolver& resolver);

}  // namespace antipode::host
