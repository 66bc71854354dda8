#pragma once

#include <vector>

#include "host/schedule/capacity.hpp"
#include "host/schedule/data_shelf.hpp"
#include "host/schedule/jobs.hpp"
#include "host/schedule/worker.hpp"

namespace antipode::host {

struct Workshop {
  Console& console;
  DataShelf& shelf;
  Capacity capacity;
  WorkerOptions worker;
};

// Does the jobs in worker processes, or waits for another call that is doing them, and records
// them. Returns how many are not done. Throws Stopped.
size_t run_jobs(SQLite::Database& database, const Matrix& matrix, const std::vector<Job>& jobs,
                const Workshop& workshop);

}  // namespace antipode::host
