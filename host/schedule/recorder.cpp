#include "host/schedule/recorder.hpp"

#include "host/schedule/machine.hpp"
#include "host/schedule/signals.hpp"

namespace antipode::host {

Recorder::Recorder(SQLite::Database& database, RunFiles checkpoints, Console& console)
    : database_(database),
      console_(console),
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

void Recorder::commit_if_due() {
  if (since_attempt_.seconds() >= (refusals_ > 0 ? 2 : 0.25)) try_commit();
}

void Recorder::commit() {
  for (const int requests = stop_requests(); !try_commit() && stop_requests() == requests;) {
    await_event({}, 500);
  }
}

bool Recorder::try_commit() {
  if (events_.empty()) return true;
  since_attempt_.lap();
  const auto transaction = exclusive_transaction_if_free(database_);
  refusals_ = transaction ? 0 : refusals_ + 1;
  if (refusals_ == 5) {
    console_.line(database_.getFilename() + " is held by another program: the results wait for it");
  }
  if (!transaction) return false;
  Ledger ledger(database_);  // one that outlived a rollback would know ids that are gone
  for (const Event& event : events_) {
    if (event.end) {
      ledger.end(event.identity, *event.end, event.time);
    } else {
      ledger.start(event.identity, machine_, event.time);
    }
  }
  transaction->commit();
  for (const Event& event : std::exchange(events_, {})) {
    if (!event.end) continue;
    if (event.end->status == "done") checkpoints_.remove(event.identity);
    claims_.release(event.identity);
  }
  return true;
}

}  // namespace antipode::host
