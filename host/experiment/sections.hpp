// [split], [train] and [eval] as specs, and what `params` keeps of them.
#pragma once

#include <string>
#include <vector>

#include "host/data/spec.hpp"
#include "host/experiment/grid.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

SplitSpec split_spec(Combination combination);
TrainSpec train_spec(Combination combination);
EvalSpec eval_spec(const Entry& table, const Surroundings& surroundings);

// Each leaves out the settings that have no effect.
std::string split_params(const SplitSpec& split, const DatasetSpec& dataset);
std::string train_params(const RunSpec& run);
std::string eval_params(const RunSpec& run);

}  // namespace antipode::host
