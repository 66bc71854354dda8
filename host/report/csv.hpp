#pragma once

#include <string>
#include <vector>

#include "host/report/comparison.hpp"

namespace antipode::host::report {

// One line for each row and metric, with every digit.
std::string comparisons_csv(const std::string& experiment,
                            const std::vector<Comparison>& comparisons);

}  // namespace antipode::host::report
