#pragma once

#include <string>

#include "host/data/spec.hpp"
#include "host/experiment/grid.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

struct ResolvedDataset {
  DatasetSpec spec;
  Json params;
};

// Adds the host's own keys of a [[dataset]] table. A preset's schema has no plugin.
void add_dataset_keys(Schema& schema);

// One combination of a [[dataset]] table. Its files must exist, unless they are a preset's.
ResolvedDataset resolve_dataset(const Entry& table, Combination combination,
                                const Resolver& resolver);

}  // namespace antipode::host
