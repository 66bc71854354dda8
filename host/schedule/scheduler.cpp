#include "host/schedule/scheduler.hpp"

#include <fmt/core.h>

#include <csignal>
#include <deque>
#include <list>

#include "host/schedule/progress.hpp"
#include "host/schedule/recorder.hpp"
#include "host/schedule/shift.hpp"
#include "host/schedule/signals.hpp"

namespace antipode::host {
namespace {

// How long workers have to save themselves. Slurm kills a job 30 s after it has asked it to stop.
constexpr double grace_seconds = 25;

class Scheduler {
 public:
  Scheduler(SQLite::Database& database, const Matrix& matrix, const std::vector<Job>& jobs,
            const Workshop& workshop)
      : matrix_(matrix),
        shop_(workshop),
        recorder_(database, workshop.worker.checkpoints, workshop.console),
        progress_(workshop.console, jobs.size(), total_work(jobs)) {
    std::set<std::string_view> runs;
    for (const Job& job : jobs) {
      queue_.push_back(&job);
      runs.insert(identity_of(job));
    }
    remove_partial_files(shop_.worker.weights, runs, recorder_.claims());
    remove_partial_files(shop_.worker.checkpoints, runs, recorder_.claims());
  }

  size_t run() {
    while (!shifts_.empty() || (!queue_.empty() && !stopping())) {
      try {
        fill_free_places();
        recorder_.commit_if_due();
      } catch (const std::exception&) {
        // The workers that are running still save their work.
        if (!fault_) fault_ = std::current_exception();
      }
      if (queue_.empty() && shifts_.empty()) break;
      share_cores();
      std::vector<int> files;
      for (const Shift& shift : shifts_) files.push_back(shift.child.output_file());
      await_event(files, 100);
      pass_on_stop_request();
      shifts_.remove_if([&](Shift& shift) { return attend(shift); });
      show_status();
    }
    recorder_.commit();
    shop_.console.clear_status();
    if (fault_) std::rethrow_exception(fault_);
    if (stop_requests() > 0) throw Stopped();
    return not_done_;
  }

 private:
  const Cell& cell_of(const Job& job) const { return matrix_.plan.cells[job.cell]; }
  const std::string& identity_of(const Job& job) const { return matrix_.identities[job.cell]; }
  std::string name_of(const Job& job) const {
    return fmt::format("{} seed {}", names_[job.cell], cell_of(job).run.seed);
  }
  bool stopping() const { return stop_requests() > 0 || fault_; }

  double work_of(const Job& job) const {
    const Cell& cell = cell_of(job);
    const bool trains = cell.run.sampler && job.found.status != "done";
    return static_cast<double>(matrix_.data.at(cell.data).train_pairs) *
           (trains ? cell.run.train.epochs : 1);
  }

  double total_work(const std::vector<Job>& jobs) const {
    double work = 0;
    for (const Job& job : jobs) work += work_of(job);
    return work;
  }

  size_t places_for(const Job& job) {
    const size_t data = cell_of(job).data;
    double bytes = std::max(likely_peak_bytes(matrix_.data.at(data)), peak_bytes_[data]);
    for (const Shift& shift : shifts_) bytes = std::max<double>(bytes, shift.board->peak_bytes);
    return shop_.capacity.most_workers(bytes);
  }

  // A job that another call has goes to the back, in case that call dies.
  void fill_free_places() {
    for (size_t untried = queue_.size(); untried > 0 && !stopping(); --untried) {
      const Job& job = *queue_.front();
      const size_t workers = std::min(places_for(job), shifts_.size() + untried);
      if (shifts_.size() >= workers) return;
      queue_.pop_front();
      const std::optional<RunState> state = recorder_.claim(identity_of(job));
      if (!state) {
        queue_.push_back(&job);
      } else if (!settled_elsewhere(job, *state)) {
        start(job, state->status == "done", shop_.capacity.threads_of(shifts_.size(), workers));
      }
    }
  }

  bool settled_elsewhere(const Job& job, const RunState& state) {
    const bool failed = state.status == "failed" && state.finished_at != job.found.finished_at;
    if (!failed && !is_complete(state, cell_of(job).run)) return false;
    recorder_.claims().release(identity_of(job));
    progress_.count(work_of(job), 0);
    not_done_ += failed ? 1 : 0;
    return true;
  }

  void start(const Job& job, bool was_done, uint32_t threads) {
    const Cell& cell = cell_of(job);
    const DataShelf::Entry*& data = data_[cell.data];
    if (data == nullptr) data = &shop_.shelf.entry(matrix_.plan, cell);
    recorder_.started(identity_of(job));
    if (!data->failure.empty()) {
      return finish(job, 0, {.status = "failed", .error = data->failure, .log = data->log});
    }
    const Assignment assignment{identity_of(job), cell.run, shop_.shelf.dataset(*data), was_done,
                                shop_.capacity.all_threads()};
    uint64_t number = 0;
    const auto has_number = [&](const Shift& shift) { return shift.board->worker == number; };
    while (std::ranges::any_of(shifts_, has_number)) ++number;
    shifts_.emplace_back(job, name_of(job), assignment, shop_.worker,
                         Board::create(threads, number), shop_.console);
  }

  void share_cores() {
    size_t worker = 0;
    for (const Shift& shift : shifts_) {
      shift.board->threads = shop_.capacity.threads_of(worker++, shifts_.size());
    }
  }

  void pass_on_stop_request() {
    if (!stopping() || shifts_.empty()) return;
    if (!since_stop_) {
      since_stop_.emplace();
      shop_.console.line("saving checkpoints; another interrupt stops at once");
      for (const Shift& shift : shifts_) shift.child.send(SIGTERM);
    }
    // Some programs, such as timeout, signal both a process and its group.
    const double patience = stop_requests() > 1 ? 1 : grace_seconds;
    if (since_stop_->seconds() < patience) return;
    for (const Shift& shift : shifts_) shift.child.send(SIGKILL);
  }

  // Returns whether the worker has ended.
  bool attend(Shift& shift) {
    std::optional<RunEnd> end = shift.attend(matrix_.plan.timeout, stopping());
    if (!end) return false;
    double& peak = peak_bytes_[cell_of(shift.job).data];
    peak = std::max(peak, end->peak_rss_mb * 1e6);
    const double reached = end->status == "done" ? 1 : shift.board->reached.load();
    finish(shift.job, reached - shift.board->resumed_at, std::move(*end));
    return true;
  }

  void finish(const Job& job, double share_here, RunEnd end) {
    not_done_ += end.status == "done" ? 0 : 1;
    progress_.count(work_of(job), share_here);
    progress_.report(name_of(job), cell_of(job).run, end);
    recorder_.ended(identity_of(job), std::move(end));
  }

  void show_status() {
    if (!shop_.console.status_due()) return;
    std::vector<Progress::Running> running;
    for (const Shift& shift : shifts_)
      running.push_back({shift.name, work_of(shift.job), *shift.board});
    progress_.show(running);
  }

  const Matrix& matrix_;
  const Workshop& shop_;
  std::vector<std::string> names_ = configuration_names(matrix_.plan);
  Recorder recorder_;
  Progress progress_;
  std::deque<const Job*> queue_;
  std::list<Shift> shifts_;
  std::map<size_t, const DataShelf::Entry*> data_;  // by Cell::data, as is the next
  std::map<size_t, double> peak_bytes_;
  size_t not_done_ = 0;
  std::exception_ptr fault_;
  std::optional<Stopwatch> since_stop_;
};

}  // namespace

size_t run_jobs(SQLite::Database& database, const Matrix& matrix, const std::vector<Job>& jobs,
                const Workshop& workshop) {
  if (jobs.empty()) return 0;
  const GentleStops stops;
  return Scheduler(database, matrix, jobs, workshop).run();
}

}  // namespace antipode::host
