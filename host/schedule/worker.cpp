#include "host/schedule/worker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "antipode/kernels/instruction_set.hpp"
#include "host/schedule/machine.hpp"
#include "host/schedule/packing.hpp"
#include "host/schedule/signals.hpp"
#include "host/system/stopwatch.hpp"
#include "host/train/run.hpp"
#include "host/train/saved_fields.hpp"
#include "host/train/trained_model.hpp"

namespace antipode::host {
namespace {

// A longer run leaves a last checkpoint, in case the database cannot take its result.
constexpr double seconds_worth_saving = 5;

// What a run has cost in the processes before this one.
struct Spent {
  double wall_s = 0;
  double peak_bytes = 0;
};

class Worker {
 public:
  Worker(const Assignment& assignment, const WorkerOptions& options, Board& board)
      : job_(assignment), options_(options), board_(board), runtime_(board.threads) {
    // Of its parent's memory, only the data set is the run's.
    board_.inherited_bytes =
        std::max(0.0, peak_resident_bytes() - static_cast<double>(packed_size(job_.dataset)));
    board_.follow(runtime_);
    // A step that is cut short cannot be saved, so only preparation is cancelled.
    runtime_.progress = [this, announce = runtime_.progress](auto... news) {
      note_memory();
      return announce(news...) && (stepping_ || stop_requests() == 0);
    };
    runtime_.filling_cache = [this](const std::function<void()>& fill) {
      runtime_.pool.resize(job_.threads_for_caches);
      fill();
      runtime_.pool.resize(board_.threads);
    };
  }

  RunEnd work() {
    try {
      const auto weights = job_.was_done ? options_.weights.load(job_.identity) : std::nullopt;
      if (weights) return ended("done", scored({}, *weights));
      prepare();
      return train();
    } catch (const Cancelled&) {
      return ended("interrupted", {});
    }
  }

 private:
  Outcome scored(Outcome outcome, std::string_view weights) const {
    const TrainedModel model(job_.spec, job_.dataset, runtime_, weights);
    outcome.results = model.scores();
    outcome.groups = model.group_scores();
    return outcome;
  }

  void prepare() {
    board_.announce("preparing", 0, 0);
    run_.emplace(job_.spec, job_.dataset, runtime_);
    if (!std::filesystem::exists(options_.checkpoints.path(job_.identity))) return;
    try {
      resume();
      runtime_.log(fmt::format("resumed after {} epochs", run_->outcome().epochs));
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      runtime_.log(fmt::format("starting again: {}", error.what()));
      options_.checkpoints.remove(job_.identity);
      run_.emplace(job_.spec, job_.dataset, runtime_);
    }
  }

  void resume() {
    const auto saved = options_.checkpoints.load(job_.identity);
    if (!saved) throw std::runtime_error("its checkpoint is damaged");
    std::string_view rest = *saved;
    const Reader reader(reader_over(rest));
    const auto instruction_set = read_sequence<std::string>(reader);
    if (instruction_set != kernels::instruction_set()) {
      throw std::runtime_error("its checkpoint was computed with " + instruction_set);
    }
    const auto spent = reader.read<Spent>();
    run_->resume(rest);
    before_ = spent;
    board_.resumed_at = share_done();
  }

  void save_checkpoint() {
    std::string content;
    const Writer writer(writer_into(content));
    write_sequence(writer, std::string(kernels::instruction_set()));
    writer.write(spent());
    run_->checkpoint(content);
    try {
      options_.checkpoints.save(job_.identity, content);
    } catch (const std::system_error& error) {
      runtime_.log(fmt::format("going on without a checkpoint: {}", error.what()));
    }
  }

  RunEnd train() {
    stepping_ = true;
    Stopwatch since_checkpoint;
    for (uint32_t announced = UINT32_MAX; !run_->finished();) {
      if (stop_requests() > 0) {
        save_checkpoint();
        return ended("interrupted", {});
      }
      if (since_checkpoint.seconds() >= options_.checkpoint_seconds) {
        save_checkpoint();
        since_checkpoint.lap();
      }
      if (std::exchange(announced, run_->outcome().epochs) != run_->outcome().epochs) {
        board_.announce("epoch", announced + 1, job_.spec.train.epochs);
        note_memory();
      }
      board_.reached = share_done();
      runtime_.pool.resize(board_.threads);
      thread_steps_ += runtime_.pool.threads();
      ++steps_;
      run_->advance();
    }
    if (job_.spec.sampler && clock_.seconds() > seconds_worth_saving) save_checkpoint();
    if (options_.keep_weights) options_.weights.save(job_.identity, run_->chosen_weights());
    // A checkpoint may stem from a call that asked for other metrics.
    const bool complete = std::ranges::all_of(job_.spec.eval.metrics, [&](const Metric& metric) {
      return std::ranges::count(run_->outcome().results, metric.name(), &Score::metric) > 0;
    });
    return ended("done",
                 complete ? run_->outcome() : scored(run_->outcome(), run_->chosen_weights()));
  }

  double share_done() const {
    const double steps = static_cast<double>(run_->steps_per_epoch()) * job_.spec.train.epochs;
    return steps > 0 ? static_cast<double>(run_->outcome().steps) / steps : 0;
  }

  void note_memory() { board_.peak_bytes = peak_resident_bytes() - board_.inherited_bytes; }

  Spent spent() {
    note_memory();
    return {before_.wall_s + clock_.seconds(),
            std::max<double>(before_.peak_bytes, board_.peak_bytes)};
  }

  RunEnd ended(const char* status, Outcome outcome) {
    const Spent total = spent();
    const auto mean_threads = static_cast<uint32_t>(
        steps_ == 0 ? runtime_.pool.threads() : (thread_steps_ + steps_ / 2) / steps_);
    return {status, "", std::move(outcome), total.wall_s, total.peak_bytes / 1e6, mean_threads};
  }

  const Assignment& job_;
  const WorkerOptions& options_;
  Board& board_;
  Stopwatch clock_;
  Spent before_;
  Runtime runtime_;
  uint64_t steps_ = 0;
  uint64_t thread_steps_ = 0;
  bool stepping_ = false;
  std::optional<Run> run_;
};

}  // namespace

RunEnd work_on(const Assignment& assignment, const WorkerOptions& options, Board& board) {
  return Worker(assignment, options, board).work();
}

}  // namespace antipode::host
