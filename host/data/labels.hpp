#pragma once

#include <span>

#include "host/data/rows.hpp"

namespace antipode::host {

// Tells what the ratings of a data set's files mean where `min_rating` does not. If they are only 0
// and 1, or -1 and 1, the ones are liked and the rest disliked. Otherwise all rows are liked, and a
// rating that may mean no is refused. Throws InputError.
void settle_labels(std::span<Rows> files);

}  // namespace antipode::host
