#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/store/ledger.hpp"
#include "host/store/run_files.hpp"
#include "host/system/stopwatch.hpp"
#include "host/text/console.hpp"

namespace antipode::host {

// Claims runs and records them. A commit costs several disk flushes, so it gathers what happens
// within a moment into one, and a run stays claimed until its end is committed.
class Recorder {
 public:
  Recorder(SQLite::Database& database, RunFiles checkpoints, Console& console);

  const Claims& claims() const { return claims_; }

  // The run's state, or nothing if another process has it.
  std::optional<RunState> claim(const std::string& identity);
  void started(const std::string& identity);
  void ended(const std::string& identity, RunEnd end);

  // Where a reader holds the database, such as a query in a pager, the events wait for a later
  // call, and the runs go on.
  void commit_if_due();
  // Waits for such a reader, unless the process is asked to stop.
  void commit();

 private:
  struct Event {
    std::string identity;
    Ledger::Time time;
    std::optional<RunEnd> end;
  };

  bool try_commit();

  SQLite::Database& database_;
  Console& console_;
  RunFiles checkpoints_;
  Claims claims_;
  Ledger ledger_;
  Machine machine_;
  std::vector<Event> events_;
  Stopwatch since_attempt_;
  int refusals_ = 0;
};

}  // namespace antipode::host
