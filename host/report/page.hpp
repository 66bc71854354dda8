#pragma once

#include <set>
#include <string>
#include <vector>

#include "host/report/comparison.hpp"

namespace antipode::host::report {

// One HTML file that asks for nothing else. `plotted` is as for figures_of.
std::string page_html(const Records& records, const std::vector<Comparison>& comparisons,
                      const std::set<std::string>& plotted);

}  // namespace antipode::host::report
