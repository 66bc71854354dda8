#pragma once

#include "host/artifacts/run_locks.hpp"
#include "host/schedule/capacity.hpp"
#include "host/schedule/jobs.hpp"
#include "host/worker/datasets.hpp"
#include "host/worker/training.hpp"

namespace antipode::host {

struct SchedulerSetup {
  SQLite::Database& database;
  const RunLocks& locks;
  Console& console;
  Datasets& datasets;
  Capacity capacity;
  WorkerOptions worker;
};

// Does the runs that the database lacks in worker processes, or waits for another call that is
// doing them, and records them. Returns how many are not done. Throws Stopped.
size_t run_missing(const RunList& list, const SchedulerSetup& setup);

}  // namespace antipode::host
