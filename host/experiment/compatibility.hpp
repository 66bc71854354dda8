// Refuses the parts of a run that cannot work together.
#pragma once

#include "host/experiment/experiment.hpp"

namespace antipode::host {

void check_proposals(const Configured& configured, const PluginTable& sampler);
void check_pairing(const RunSpec& run, const PluginTable& sampler, const PluginTable& model);

}  // namespace antipode::host
