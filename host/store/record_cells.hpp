#pragma once

#include <map>
#include <string>
#include <vector>
#include "host/experiment/run_list.hpp"
#include "host/store/variants.hpp"

namespace antipode::host {

// Runs of release 0.1.0 that a call's configurations would compute again, under any seed. By
// identity: a place in RunList::cells that has that configuration.
using AdoptedRuns = std::map<std::string, size_t>;

struct RecordedCells {
  Variant variant;
  std::vector<CellKey> cells;  // as in the list
  size_t hidden = 0;           // finished runs that the views show no longer
};

// Makes the views show the list's cells as its variant's. Seeds that `--set` has added stay, as
// long as their configuration, code and data do.
RecordedCells record_cells(SQLite::Database& database, const RunList& list,
                           const AdoptedRuns& adopted = {});

}  // namespace antipode::host
