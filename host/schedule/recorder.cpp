#include "host/schedule/recorder.hpp"

#include "host/schedule/machine.hpp"

namespace antipode::host {

Recorder::Recorder(SQLite::Database& database, RunFiles checkpoints)
    : database_(database),
      checkpoints_(std::move(checkpoints)),
      claims_(database.getFilename(), Claims::Access::claim),
      ledger_(database),
      machine_(this_machine()) {}

std::optional<RunState> Recorder::claim(const std::string& identity) {
  if (!claims_.try_claim(identity)) return std::nullopt;
  return ledger_.state(identity);
}

void Recorder::started(const std::string& identity) {
  events_.push_back({identity, Ledger::Time::clock::now(), std::nullopt});
}

void Recorder::ended(const std::string& identity, RunEnd end) {
  events_.push_back({identity, Ledger::Time::clock::now(), std::move(end)});
}

void Recorder::commit() {
  if (events_.empty()) return;
  const std::vector<Event> events = std::exchange(events_, {});
  auto transaction = write_transaction(database_);
  for (const Event& event : events) {
    if (event.end) {
      ledger_.end(event.identity, *event.end, event.time);
    } else {
      ledger_.start(event.identity, machine_, event.time);
    }
  }
  transaction.commit();
  for (const Event& event : events) {
    if (!event.end) continue;
    if (event.end->status == "done") checkpoints_.remove(event.identity);
    claims_.release(event.identity);
  }
  since_commit_.lap();
}

void Recorder::commit_if_due() {
  if (since_commit_.seconds() >= 0.25) commit();
}

}  // namespace antipode::host
