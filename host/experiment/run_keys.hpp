// The keys of [train] and [eval].
#pragma once

#include "antipode/parameter.hpp"
#include "host/experiment/grid.hpp"
#include "host/system/json.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

Schema train_schema();
Schema eval_schema();
// A [[sampler]] has this key too.
Parameter negatives_key();

TrainSpec train_spec(const Combination& combination);
EvalSpec eval_spec(const Entry& table, const Resolver& resolver);

// Each leaves out the settings that have no effect.
Json train_params(const RunSpec& run);
Json eval_params(const RunSpec& run);

}  // namespace antipode::host
