#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/artifacts/run_locks.hpp"
#include "host/store/run_table.hpp"
#include "host/system/stopwatch.hpp"
#include "host/text/console.hpp"

namespace antipode::host {

// Locks runs and records them. A commit costs several disk flushes, so it gathers what happens
// within a moment into one, and a run stays locked until its end is committed.
class Recorder {
 public:
  Recorder(SQLite::Database& database, const RunLocks& locks, RunFiles checkpoints,
           Console& console);

  // The run's state, or nothing if another process has it.
  std::optional<RunState> lock(const std::string& identity);
  // `inputs` outlives this object.
  void started(const std::string& identity, const Inputs& inputs);
  // `was_done` says that the run had results already, which a new training replaces.
  void ended(const std::string& identity, const Inputs& inputs, RunEnd end, bool was_done);

  // Where a reader holds the database, such as a query in a pager, the events wait for a later
  // call, and the runs go on.
  void commit_if_due();
  // Waits for such a reader, unless the process is asked to stop.
  void commit();

 private:
  struct Event {
    std::string identity;
    RunTable::Time time;
    const Inputs* inputs;
    std::optional<RunEnd> end = std::nullopt;
    bool replaces = false;
  };

  bool try_commit();

  SQLite::Database& database_;
  Console& console_;
  RunFiles checkpoints_;
  const RunLocks& locks_;
  RunTable table_;
  Machine machine_;
  std::vector<Event> events_;
  Stopwatch since_attempt_;
  int refusals_ = 0;
};

}  // namespace antipode::host
