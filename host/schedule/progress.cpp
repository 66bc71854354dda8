#include "host/schedule/progress.hpp"

#include <fmt/core.h>

namespace antipode::host {
namespace {

std::string result_text(const std::string& metric, const RunEnd& end) {
  if (end.status != Status::done)
    return name_of(end.status) + (end.error.empty() ? "" : ": " + end.error);
  std::string text = "done in " + duration_text(end.wall_s);
  for (const Score& score : end.outcome.results) {
    if (score.split != "test" || score.metric != metric) continue;
    text += fmt::format(", test {} {:.4f}", metric, score.value);
  }
  if (end.outcome.epochs > 0) {
    text += fmt::format(" at epoch {} of {}", end.outcome.best_epoch, end.outcome.epochs);
  }
  if (end.outcome.skipped_examples > 0) {
    text += fmt::format(", skipped {} examples of users who have every item",
                        end.outcome.skipped_examples);
  }
  return text;
}

}  // namespace

void Progress::count(double work, double share_here) {
  ++runs_over_;
  work_left_ -= work;
  work_done_ += work * share_here;
}

void Progress::report(const std::string& name, const std::string& metric, const RunEnd& end) {
  if (console_.is_terminal() && end.status == Status::done && end.outcome.skipped_examples == 0)
    return;
  console_.line(fmt::format("[{}/{}] {}: {}", runs_over_, runs_, name, result_text(metric, end)));
}

void Progress::show(const std::vector<Running>& running) {
  double left = work_left_;
  double done = work_done_;
  for (const Running& each : running) {
    left -= each.work * each.shared.reached;
    done += each.work * (each.shared.reached - each.shared.resumed_at);
  }
  std::string text = fmt::format("[{}/{}] {}", runs_over_, runs_, duration_text(clock_.seconds()));
  if (done > 0) text += ", ETA " + duration_text(std::max(0.0, clock_.seconds() * left / done));
  if (running.empty()) {
    text += ", waiting for the runs of another call";
  } else {
    text += fmt::format(", {} running: {} of {}", running.size(), running.front().shared.activity(),
                        running.front().name);
  }
  console_.status(text);
}

}  // namespace antipode::host
