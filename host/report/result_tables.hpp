#pragma once

#include <vector>
#include "host/report/comparison.hpp"
#include "host/text/table.hpp"

namespace antipode::host::report {

// The scores, and then convergence if there is any to show.
std::vector<Table> tables_of(const Comparison& comparison);

// What failed, and the data, machines and plugins behind the rest.
std::vector<Table> provenance_tables(const ExperimentRecord& experiment);

}  // namespace antipode::host::report
