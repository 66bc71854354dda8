#pragma once

#include "antipode/bytes.hpp"
#include "host/train/outcome.hpp"

namespace antipode::host {

void write_outcome(const Writer& writer, const Outcome& outcome);
Outcome read_outcome(const Reader& reader);

}  // namespace antipode::host
