#include "host/worker/training.hpp"

#include <fmt/core.h>

#include <algorithm>

#include <fstream>
#include "antipode/kernels/instruction_set.hpp"
#include "host/artifacts/run_files.hpp"
#include "host/process/machine.hpp"
#include "host/process/serve.hpp"
#include "host/process/signals.hpp"
#include "host/system/binary.hpp"
#include "host/system/stopwatch.hpp"
#include "host/train/run.hpp"
#include "host/train/run_end.hpp"
#include "host/train/trained_model.hpp"
#include "host/worker/planned_inputs.hpp"
#include "host/worker/shared_progress.hpp"

namespace antipode::host {
namespace {

// A longer run leaves a last checkpoint, in case the database cannot take its result.
constexpr double seconds_worth_saving = 5;

// What a run has cost in the processes before this one.
struct Spent {
  double wall_s = 0;
  double peak_bytes = 0;

  void serialize(auto& archive) { archive(wall_s, peak_bytes); }
};

class Trainer {
 public:
  Trainer(const TrainingRequest& request, const RunSpec& spec, const Dataset& dataset,
          SharedProgress& progress)
      : request_(request),
        spec_(spec),
        dataset_(dataset),
        progress_(progress),
        runtime_(progress.threads) {
    progress_.follow(runtime_);
    // A step that is cut short cannot be saved, so only preparation is cancelled.
    runtime_.progress = [this, announce = runtime_.progress](auto... news) {
      if (since_memory_.seconds() > 0.1) note_memory();
      return announce(news...) && (stepping_ || stop_requests() == 0);
    };
    runtime_.filling_cache = [this](const std::function<void()>& fill) {
      runtime_.pool.resize(request_.threads_for_caches);
      fill();
      runtime_.pool.resize(progress_.threads);
    };
  }

  RunEnd work() {
    try {
      if (auto end = score_stored_weights()) return std::move(*end);
      prepare();
      return train();
    } catch (const Cancelled&) {
      return ended(Status::interrupted, {});
    }
  }

 private:
  static Outcome with_scores(Outcome outcome, const TrainedModel& model) {
    outcome.results = model.scores();
    outcome.groups = model.group_scores();
    return outcome;
  }

  // New metrics may stand beside the old ones only if the same weights give both.
  std::optional<RunEnd> score_stored_weights() {
    if (request_.stored_scores.empty()) return std::nullopt;
    if (const auto weights = weights_.load(request_.identity)) {
      const TrainedModel model(spec_, dataset_, runtime_, *weights);
      if (model.reproduces(request_.stored_scores)) {
        RunEnd end = ended(Status::done, with_scores({}, model));
        end.only_scored = true;
        return end;
      }
    }
    runtime_.log("its weights are gone, so it is trained again, and all its results are replaced");
    return std::nullopt;
  }

  // Only a checkpoint that is known to be useless is given up. Any other fault may pass.
  void prepare() {
    progress_.announce("preparing", 0, 0);
    run_.emplace(spec_, dataset_, runtime_);
    const std::filesystem::path checkpoint = checkpoints_.path(request_.identity);
    if (!exists(checkpoint)) return;
    try {
      resume();
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      throw std::runtime_error(
          fmt::format("cannot resume: {}. The checkpoint is kept; to start again, delete {}",
                      error.what(), checkpoint.string()));
    }
  }

  void resume() {
    const auto saved = checkpoints_.load(request_.identity);
    if (!saved) return runtime_.log("starting again: its checkpoint is damaged");
    std::string_view rest = *saved;
    std::string instruction_set;
    Spent spent;
    take_binary(rest, instruction_set, spent);
    if (instruction_set != kernels::instruction_set()) {
      return runtime_.log("starting again: its checkpoint was computed with " + instruction_set);
    }
    run_->resume(rest);
    before_ = spent;
    progress_.resumed_at = share_done();
    runtime_.log(fmt::format("resumed after {} epochs", run_->outcome().epochs));
  }

  // The scores matter more than either file.
  void save_if_room(const RunFiles& files, std::string_view content, const char* what) const {
    try {
      files.save(request_.identity, content);
    } catch (const std::system_error& error) {
      runtime_.log(fmt::format("going on without {}: {}", what, error.what()));
    }
  }

  void save_checkpoint() {
    std::string content;
    append_binary(content, kernels::instruction_set(), spent());
    run_->checkpoint(content);
    save_if_room(checkpoints_, content, "a checkpoint");
  }

  RunEnd train() {
    stepping_ = true;
    Stopwatch since_checkpoint;
    for (uint32_t announced = UINT32_MAX; !run_->finished();) {
      if (stop_requests() > 0) {
        save_checkpoint();
        return ended(Status::interrupted, {});
      }
      if (since_checkpoint.seconds() >= request_.options.checkpoint_seconds) {
        save_checkpoint();
        since_checkpoint.lap();
      }
      if (std::exchange(announced, run_->outcome().epochs) != run_->outcome().epochs) {
        progress_.announce("epoch", announced + 1, spec_.train.epochs);
        if (since_memory_.seconds() > 0.1) note_memory();
      }
      progress_.reached = share_done();
      runtime_.pool.resize(progress_.threads);
      thread_steps_ += runtime_.pool.threads();
      ++steps_;
      run_->advance();
    }
    if (spec_.trains() && clock_.seconds() > seconds_worth_saving) save_checkpoint();
    weights_.remove(request_.identity);  // those of an earlier training
    if (request_.options.keep_weights)
      save_if_room(weights_, run_->chosen_weights(), "its weights");
    // A checkpoint may stem from a call that asked for other metrics.
    const bool complete = std::ranges::all_of(spec_.eval.metrics, [&](const Metric& metric) {
      return std::ranges::count(run_->outcome().results, metric.name(), &Score::metric) > 0;
    });
    if (complete) return ended(Status::done, run_->outcome());
    return ended(Status::done, with_scores(run_->outcome(), TrainedModel(spec_, dataset_, runtime_,
                                                                         run_->chosen_weights())));
  }

  double share_done() const {
    const double steps = static_cast<double>(run_->steps_per_epoch()) * spec_.train.epochs;
    return steps > 0 ? static_cast<double>(run_->outcome().steps) / steps : 0;
  }

  void note_memory() {
    since_memory_.lap();
    progress_.peak_bytes = peak_resident_bytes();
  }

  Spent spent() {
    note_memory();
    return {before_.wall_s + clock_.seconds(),
            std::max<double>(before_.peak_bytes, progress_.peak_bytes)};
  }

  RunEnd ended(Status status, Outcome outcome) {
    const Spent total = spent();
    const auto mean_threads = static_cast<uint32_t>(
        steps_ == 0 ? runtime_.pool.threads() : (thread_steps_ + steps_ / 2) / steps_);
    return {status,      "", std::move(outcome), false, total.wall_s, total.peak_bytes / 1e6,
            mean_threads};
  }

  const TrainingRequest& request_;
  const RunSpec& spec_;
  const Dataset& dataset_;
  RunFiles weights_ = RunFiles::weights(request_.options.database);
  RunFiles checkpoints_ = RunFiles::checkpoints(request_.options.database);
  SharedProgress& progress_;
  Stopwatch clock_;
  Stopwatch since_memory_;
  Spent before_;
  Runtime runtime_;
  uint64_t steps_ = 0;
  uint64_t thread_steps_ = 0;
  bool stepping_ = false;
  std::optional<Run> run_;
};

}  // namespace

std::string serve_training(std::string_view request) {
  const GentleStops stops;
  choose_instruction_set();
  const auto training = from_binary<TrainingRequest>(request);
  const auto progress = SharedProgress::in(given_file(0));
  Dataset dataset;
  std::ifstream stream(given_file(1).path(), std::ios::binary);
  read_binary(stream, dataset);
  stream.close();
  Specification specification = Json::parse(training.specification);
  const Registry registry =
      load_planned_inputs(specification.inputs, InputCopies(training.options.database),
                          {Kind::model, Kind::loss, Kind::sampler});
  const RunSpec spec = run_of(specification, registry);
  return to_binary(Trainer(training, spec, dataset, *progress).work());
}

}  // namespace antipode::host
