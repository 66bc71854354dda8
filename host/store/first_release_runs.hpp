#pragma once

#include "host/store/record_cells.hpp"

namespace antipode::host {

// Release 0.1.0 made a run's identity from its plugins' binaries. Where the database has such a run
// of a cell, and the plugins still compute the same, the cell takes that identity, and with it the
// run's results, weights and checkpoint.
AdoptedRuns adopt_first_release_runs(SQLite::Database& database, const Plan& plan, RunList& list);

}  // namespace antipode::host
