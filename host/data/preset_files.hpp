#pragma once

#include "host/data/presets.hpp"
#include "host/plugins/runtime.hpp"

namespace antipode::host {

// Logs the preset's credit and terms, and downloads the files that are missing, from
// $ANTIPODE_MIRROR/FOLDER/FILE if that is set. Only a checked download gets its file's name. A file
// that is there already is the user's own: one that differs is used, and logged. Throws InputError.
void provide_preset(const Preset& preset, const Configured& reader, const Runtime& runtime);

}  // namespace antipode::host
