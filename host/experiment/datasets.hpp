#pragma once

#include <string>

#include "host/data/spec.hpp"
#include "host/experiment/grid.hpp"

namespace antipode::host {

struct ResolvedDataset {
  DatasetSpec spec;
  std::string params;
};

// One combination of a [[dataset]] table. Its files must exist, unless they are a preset's.
ResolvedDataset resolve_dataset(const Entry& table, Combination combination,
                                const Surroundings& surroundings);

}  // namespace antipode::host
