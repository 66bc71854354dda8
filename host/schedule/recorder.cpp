#include "host/schedule/recorder.hpp"

#include "antipode/kernels/instruction_set.hpp"
#include "host/process/machine.hpp"
#include "host/process/signals.hpp"

namespace antipode::host {

Recorder::Recorder(SQLite::Database& database, const RunLocks& locks, RunFiles checkpoints,
                   Console& console)
    : database_(database),
      console_(console),
      checkpoints_(std::move(checkpoints)),
      locks_(locks),
      table_(database),
      machine_{ANTIPODE_VERSION, host_name(), processor_name(), kernels::instruction_set()} {}

std::optional<RunState> Recorder::lock(const std::string& identity) {
  if (!locks_.try_lock(identity)) return std::nullopt;
  return table_.state(identity);
}

void Recorder::started(const std::string& identity, const Inputs& inputs) {
  events_.push_back({identity, RunTable::Time::clock::now(), &inputs});
}

void Recorder::ended(const std::string& identity, const Inputs& inputs, RunEnd end, bool was_done) {
  const auto now = RunTable::Time::clock::now();
  if (was_done && end.status == Status::done && !end.only_scored) {
    const auto took = std::chrono::duration_cast<RunTable::Time::duration>(
        std::chrono::duration<double>(end.wall_s));
    events_.push_back({identity, now - took, &inputs, std::nullopt, true});
  }
  events_.push_back({identity, now, &inputs, std::move(end)});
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
  const auto transaction = write_transaction_if_free(database_);
  refusals_ = transaction ? 0 : refusals_ + 1;
  if (refusals_ == 3) console_.line("the results are " + waiting_message(database_.getFilename()));
  if (!transaction) return false;
  RunTable table(database_);  // one that outlived a rollback would know ids that are gone
  for (const Event& event : events_) {
    if (event.end) {
      table.end(event.identity, *event.end, event.time);
    } else {
      if (event.replaces) table.clear(event.identity);
      table.start(event.identity, machine_, *event.inputs, event.time);
    }
  }
  transaction->commit();
  for (const Event& event : std::exchange(events_, {})) {
    if (!event.end) continue;
    if (event.end->status == Status::done) checkpoints_.remove(event.identity);
    locks_.release(event.identity);
  }
  return true;
}

}  // namespace antipode::host
