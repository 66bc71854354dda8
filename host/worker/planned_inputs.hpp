#pragma once

#include "host/artifacts/input_copies.hpp"
#include "host/experiment/specification.hpp"

namespace antipode::host {

// Loads the planned builds of the plugins of these kinds, and points the files to their copies. An
// original serves where there is no copy, if it is unchanged. Throws InputError.
Registry load_planned_inputs(Inputs& inputs, const InputCopies& copies,
                             std::initializer_list<Kind> kinds);

void use_file_copies(Inputs& inputs, const InputCopies& copies);

}  // namespace antipode::host
