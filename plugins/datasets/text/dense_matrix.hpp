#pragma once

#include <vector>

#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

// Fails the current line if a file's first rows have a value for each user and item. Such a file
// would load as rows or lists, with its ratings for ids.
void refuse_dense_matrix(const std::vector<Words>& rows, const Lines& lines);

}  // namespace antipode
