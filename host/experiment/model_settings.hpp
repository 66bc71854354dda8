// From the keys of a [[model]] table to a model with its loss.
#pragma once

#include <optional>

#include "host/experiment/grid.hpp"

namespace antipode::host {

// Null for a model that takes none.
const Plugin* loss_of(const Combination& model, const Registry& registry, const Place& table);

// Whether the model trains, and with a loss that meets negatives.
bool takes_sampler(const Plugin& model, const Plugin* loss);

// Sets the keys that the file leaves out, and that a loss or a sampler has defaults for.
void apply_defaults(const Plugin& source, const Resolver& resolver, Combination& model);
std::optional<uint32_t> default_negatives(const Plugin& source, const Resolver& resolver);

// Checks the keys of the model's loss and moves them there. Those of other losses have no effect,
// and are left out.
Configured with_loss(const Combination& model, const Resolver& resolver, const Place& table);

}  // namespace antipode::host
