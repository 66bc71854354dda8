#pragma once

#include "antipode/abi.h"

namespace antipode::host {

// Throws InputError unless the host can rely on all that the plugin declares. The message
// continues a sentence that starts with the library's path.
void check_declarations(const antipode_plugin* plugin);

}  // namespace antipode::host
