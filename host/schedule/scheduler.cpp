#include "host/schedule/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <deque>
#include <list>

#include "host/process/signals.hpp"
#include "host/schedule/progress.hpp"
#include "host/schedule/recorder.hpp"
#include "host/schedule/running_job.hpp"

namespace antipode::host {
namespace {

// How long workers have to save themselves. Slurm kills a job 30 s after it has asked it to stop.
constexpr double grace_seconds = 25;

class Scheduler {
 public:
  Scheduler(const RunList& list, const std::vector<Job>& jobs, const SchedulerSetup& setup)
      : list_(list),
        setup_(setup),
        recorder_(setup.database, setup.locks, RunFiles::checkpoints(setup.worker.database),
                  setup.console),
        progress_(setup.console, jobs.size(), total_work(jobs)) {
    std::set<std::string_view> runs;
    for (const Job& job : jobs) {
      queue_.push_back(&job);
      runs.insert(identity_of(job));
    }
    remove_partial_files(RunFiles::weights(setup.worker.database), runs, setup_.locks);
    remove_partial_files(RunFiles::checkpoints(setup.worker.database), runs, setup_.locks);
  }

  size_t run() {
    while (!running_.empty() || (!queue_.empty() && !stopping())) {
      try {
        fill_free_places();
        recorder_.commit_if_due();
      } catch (const std::exception&) {
        // The workers that are running still save their work.
        if (!fault_) fault_ = std::current_exception();
      }
      if (queue_.empty() && running_.empty()) break;
      share_cores();
      std::vector<int> files;
      for (const RunningJob& each : running_) files.push_back(each.child->output_file());
      await_event(files, 100);
      pass_on_stop_request();
      running_.remove_if([&](RunningJob& each) { return poll(each); });
      show_status();
    }
    recorder_.commit();
    setup_.console.clear_status();
    if (fault_) std::rethrow_exception(fault_);
    if (stop_requests() > 0) throw Stopped();
    return not_done_;
  }

 private:
  const ListedCell& cell_of(const Job& job) const { return list_.cells[job.cell]; }
  const std::string& identity_of(const Job& job) const { return cell_of(job).identity; }
  const Inputs& inputs_of(const Job& job) const { return list_.inputs[cell_of(job).inputs]; }
  std::string name_of(const Job& job) const {
    return names_[job.cell] + " " + replicate_name(cell_of(job).replicate);
  }
  bool stopping() const { return stop_requests() > 0 || fault_; }

  double work_of(const Job& job) const {
    const ListedCell& cell = cell_of(job);
    const uint32_t epochs = job.found.status == Status::done ? 1 : std::max(cell.epochs, 1U);
    return static_cast<double>(list_.data.at(cell.data).train_pairs) * epochs;
  }

  double total_work(const std::vector<Job>& jobs) const {
    double work = 0;
    for (const Job& job : jobs) work += work_of(job);
    return work;
  }

  size_t places_for(const Job& job) {
    const size_t data = cell_of(job).data;
    double bytes = std::max(likely_peak_bytes(list_.data.at(data)), peak_bytes_[data]) +
                   cell_of(job).model_bytes;
    for (const RunningJob& each : running_)
      bytes = std::max(
          {bytes, static_cast<double>(each.progress->peak_bytes), cell_of(each.job).model_bytes});
    return setup_.capacity.most_workers(bytes);
  }

  // A job that another call has goes to the back, in case that call dies.
  void fill_free_places() {
    for (size_t untried = queue_.size(); untried > 0 && !stopping(); --untried) {
      const Job& job = *queue_.front();
      const size_t workers = std::min(places_for(job), running_.size() + untried);
      if (running_.size() >= workers) return;
      queue_.pop_front();
      const std::optional<RunState> state = recorder_.lock(identity_of(job));
      if (!state) {
        queue_.push_back(&job);
      } else if (!settled_elsewhere(job, *state)) {
        start(job, *state, setup_.capacity.threads_of(running_.size(), workers));
      }
    }
  }

  bool settled_elsewhere(const Job& job, const RunState& state) {
    const bool failed =
        state.status == Status::failed && state.finished_at != job.found.finished_at;
    if (!failed && !is_complete(state, list_.metrics)) return false;
    setup_.locks.release(identity_of(job));
    progress_.count(work_of(job), 0);
    not_done_ += failed ? 1 : 0;
    return true;
  }

  void start(const Job& job, const RunState& state, uint32_t threads) {
    const ListedCell& cell = cell_of(job);
    Specification specification = list_.specification(cell);
    const Datasets::Loaded& data = setup_.datasets.open(cell.dataset, specification);
    recorder_.started(cell.identity, inputs_of(job));
    if (!data.failure.empty())
      return finish(job, 0, {.error = data.failure, .log = data.log}, false);
    // If it has to be trained again, it must not lose the metrics that other calls asked for.
    for (const Score& score : state.scores) {
      if (std::ranges::count(specification.metrics, score.metric) == 0)
        specification.metrics.push_back(score.metric);
    }
    const TrainingRequest request{cell.identity, json_text(specification), state.scores,
                                  setup_.worker, setup_.capacity.all_threads()};
    uint64_t number = 0;
    const auto has_number = [&](const RunningJob& each) { return each.progress->worker == number; };
    while (std::ranges::any_of(running_, has_number)) ++number;
    running_.emplace_back(job, name_of(job), request, data.file, threads, number, setup_.console);
  }

  void share_cores() {
    size_t worker = 0;
    for (const RunningJob& each : running_) {
      each.progress->threads = setup_.capacity.threads_of(worker++, running_.size());
    }
  }

  void pass_on_stop_request() {
    if (!stopping() || running_.empty()) return;
    if (!since_stop_) {
      since_stop_.emplace();
      setup_.console.line("saving checkpoints; another interrupt stops at once");
      for (const RunningJob& each : running_) each.child->send(SIGTERM);
    }
    // Some programs, such as timeout, signal both a process and its group.
    const double patience = stop_requests() > 1 ? 1 : grace_seconds;
    if (since_stop_->seconds() < patience) return;
    for (const RunningJob& each : running_) each.child->send(SIGKILL);
  }

  // Returns whether the worker has ended.
  bool poll(RunningJob& each) {
    std::optional<RunEnd> end = each.poll(list_.timeout, stopping());
    if (!end) return false;
    double& peak = peak_bytes_[cell_of(each.job).data];
    peak = std::max(peak, end->peak_rss_mb * 1e6 - cell_of(each.job).model_bytes);
    const double reached = end->status == Status::done ? 1 : each.progress->reached.load();
    finish(each.job, reached - each.progress->resumed_at, std::move(*end), each.was_done);
    return true;
  }

  void finish(const Job& job, double share_here, RunEnd end, bool was_done) {
    not_done_ += end.status == Status::done ? 0 : 1;
    progress_.count(work_of(job), share_here);
    progress_.report(name_of(job), list_.metrics.front(), end);
    recorder_.ended(identity_of(job), inputs_of(job), std::move(end), was_done);
  }

  void show_status() {
    if (!setup_.console.status_due()) return;
    std::vector<Progress::Running> running;
    for (const RunningJob& each : running_)
      running.push_back({each.name, work_of(each.job), *each.progress});
    progress_.show(running);
  }

  const RunList& list_;
  const SchedulerSetup& setup_;
  std::vector<std::string> names_ = configuration_names(list_.cells);
  Recorder recorder_;
  Progress progress_;
  std::deque<const Job*> queue_;
  std::list<RunningJob> running_;
  std::map<size_t, double> peak_bytes_;  // by ListedCell::data
  size_t not_done_ = 0;
  std::exception_ptr fault_;
  std::optional<Stopwatch> since_stop_;
};

}  // namespace

size_t run_missing(const RunList& list, const SchedulerSetup& setup) {
  const Jobs jobs = find_jobs(setup.database, list);
  setup.console.line(tally_text(list, jobs));
  if (jobs.of_other_builds > 0) {
    setup.console.line(
        fmt::format("{}: {} of the finished runs came from other builds of their plugins, which "
                    "declare the same numerics",
                    list.name, jobs.of_other_builds));
  }
  if (jobs.missing.empty()) return 0;
  const GentleStops stops;
  return Scheduler(list, jobs.missing, setup).run();
}

}  // namespace antipode::host
