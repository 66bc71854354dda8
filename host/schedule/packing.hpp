// What a child hands back to its parent, as bytes.
#pragma once

#include <string>
#include <string_view>

#include "host/data/dataset.hpp"
#include "host/store/ledger.hpp"

namespace antipode::host {

std::string pack(const Dataset& dataset);
Dataset unpack_dataset(std::string_view bytes);
size_t packed_size(const Dataset& dataset);

// Without the log, which the parent keeps.
std::string pack(const RunEnd& end);
RunEnd unpack_run_end(std::string_view bytes);

}  // namespace antipode::host
