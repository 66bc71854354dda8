#include "host/train/run.hpp"

#include <fmt/core.h>

#include <cmath>
#include <optional>

#include "host/eval/evaluator.hpp"
#include "host/plugins/view_of.hpp"
#include "host/system/binary.hpp"
#include "host/system/input_error.hpp"
#include "host/train/checked_sampler.hpp"
#include "host/train/diagnostics.hpp"
#include "host/train/phase_clock.hpp"
#include "host/train/positives.hpp"

namespace antipode::host {
namespace {

void take_outcome_without_cpu(std::string_view& bytes, Outcome& outcome) {
  const auto archive = [&](auto&... fields) { take_binary(bytes, fields...); };
  outcome.serialize_without_cpu(archive);
  outcome.cpu = {{NAN, NAN, NAN, NAN}, NAN, std::vector<double>(outcome.curve.size(), NAN)};
}

}  // namespace

class Run::Loop {
 public:
  Loop(const RunSpec& spec, const Dataset& dataset, const Runtime& runtime)
      : spec_(spec),
        runtime_(runtime),
        graph_(dataset.graph()),
        evaluator_(dataset, spec.eval.metrics, spec.eval.cold),
        model_(spec.model, runtime, {spec.seed, &graph_.abi(), dataset.train_digest}),
        training_(model_.table<antipode_train>(ANTIPODE_TRAIN)),
        diagnostics_(dataset, view_of(model_), spec.seed),
        epoch_size_(examples_in_epoch(graph_, spec.train)) {
    if (training_) {
      if (spec.eval.select != Select::last &&
          !evaluator_.can_score(spec.eval.select == Select::test ? dataset.test
                                                                 : dataset.validation)) {
        throw InputError(
            fmt::format("the data set has no {0} pairs to choose the epoch on: raise "
                        "split.{0}, or set eval.select = \"last\"",
                        choosing_split()));
      }
      if (spec.sampler) sampler_.emplace(*spec.sampler, dataset, spec.seed, runtime, &model_);
    }
    clock_.charge(&PhaseSeconds::prepare, outcome);
    charge_cache();
  }

  void advance() {
    clock_.restart();
    if (!training_) return evaluate();
    step();
    if (place.example < epoch_size_) return;
    const bool due = evaluation_due();
    ++outcome.epochs;
    if (due) evaluate();
    examples_.clear();
    place.example = 0;
    place.loss_sum = place.loss_examples = 0;
  }

  uint64_t steps_per_epoch() const {
    return (epoch_size_ + spec_.train.batch_size - 1) / spec_.train.batch_size;
  }

  // The model's state is last and has no length before it, so that it is never copied.
  void save(std::string& bytes) const {
    append_binary(bytes, checkpoint_format, place, outcome, chosen_weights, diagnostics_);
    if (sampler_) sampler_->save(bytes);
    model_.save(Scope::all, bytes);
  }

  void load(std::string_view bytes) {
    uint32_t format = 0;
    take_binary(bytes, format);
    if (format > checkpoint_format) throw Error("the checkpoint is from a later release");
    const double prepared_again = outcome.seconds.prepare;
    take_binary(bytes, place);
    if (format == 1) {
      take_outcome_without_cpu(bytes, outcome);
    } else {
      take_binary(bytes, outcome);
    }
    outcome.seconds.prepare += prepared_again;
    take_binary(bytes, chosen_weights, diagnostics_);
    if (sampler_) sampler_->load(bytes);
    model_.load(Scope::all, bytes);
    examples_.clear();
  }

  struct Position {
    uint64_t example = 0;   // the next one of the epoch
    uint64_t position = 0;  // the examples trained on in all epochs
    double loss_sum = 0;    // over the epoch's examples so far
    double loss_examples = 0;
    double best_score = -unbounded;
    uint64_t finished = 0;

    void serialize(auto& archive) {
      archive(example, position, loss_sum, loss_examples, best_score, finished);
    }
  } place;
  Outcome outcome;
  std::string chosen_weights;

 private:
  static constexpr uint32_t checkpoint_format = 2;

  void charge_cache() {
    outcome.cpu.cached +=
        runtime_.cached_cpu_s - std::exchange(cache_charged_, runtime_.cached_cpu_s);
  }

  const char* choosing_split() const {
    return spec_.eval.select == Select::test ? "test" : "validation";
  }

  // At the end of the epoch in progress.
  bool evaluation_due() const {
    const uint32_t epoch = outcome.epochs + 1;
    return epoch % spec_.eval.every == 0 || epoch == spec_.train.epochs;
  }

  Batch next_batch() {
    if (examples_.empty()) {
      examples_ = draw_positives(graph_, spec_.train, spec_.seed, outcome.epochs, runtime_.pool);
    }
    users_.clear();
    positives_.clear();
    const size_t end = std::min<size_t>(epoch_size_, place.example + spec_.train.batch_size);
    for (; place.example < end; ++place.example) {
      const auto [user, item] = examples_[place.example];
      if (graph_.candidates(user) == 0) {
        ++outcome.skipped_examples;
      } else {
        users_.push_back(user);
        positives_.push_back(item);
      }
    }
    return {users_, positives_, spec_.train.negatives, outcome.epochs, place.position};
  }

  // Planning cannot know the width that a sampler lays out.
  void check_width(uint32_t width) const {
    const Configured* loss = spec_.model.loss();
    if (loss == nullptr || width >= loss->plugin->abi->least_negatives) return;
    throw Error(fmt::format(
        "loss '{}' is degenerate with fewer than {} negatives, and the sampler gives {}",
        loss->plugin->name(), loss->plugin->abi->least_negatives, width));
  }

  const Negatives& draw(const Batch& batch) {
    const Negatives& negatives = sampler_->draw(batch);
    if (outcome.steps == 0) check_width(negatives.layout.width);
    clock_.charge(&PhaseSeconds::sample, outcome);
    const size_t examples_left = epoch_size_ - place.example;
    if (evaluation_due() && examples_left < Diagnostics::sample_size) {
      diagnostics_.observe(batch, negatives, Diagnostics::sample_size - examples_left);
      clock_.charge(&PhaseSeconds::eval, outcome);
    }
    return negatives;
  }

  void step() {
    const Batch batch = next_batch();
    if (batch.size() == 0) return;
    const antipode_batch examples = batch.abi();
    if (training_->begin_step != nullptr) {
      model_.check(training_->begin_step(model_.handle(), &examples));
      clock_.charge(&PhaseSeconds::train, outcome);
    }
    const Negatives negatives = sampler_ ? draw(batch) : item_negatives(nullptr, 0);

    double loss = 0;
    model_.check(training_->loss(model_.handle(), &examples, &negatives, &loss));
    if (std::isfinite(loss) && sampler_ && sampler_->has_gradient()) {
      clock_.charge(&PhaseSeconds::train, outcome);
      loss += sampler_->backward(batch);
      clock_.charge(&PhaseSeconds::sample, outcome);
    }
    if (!std::isfinite(loss)) throw Diverged(fmt::format("the loss at step {}", outcome.steps + 1));
    model_.check(training_->update(model_.handle()));
    clock_.charge(&PhaseSeconds::train, outcome);

    ++outcome.steps;
    place.position += batch.size();
    place.loss_sum += loss * static_cast<double>(batch.size());
    place.loss_examples += static_cast<double>(batch.size());
  }

  void evaluate() {
    Evaluation found = evaluator_.evaluate(*make_ranker(model_, graph_, runtime_.pool));
    CurvePoint point{outcome.epochs, outcome.steps, outcome.seconds.before_evaluation(),
                     found.scores};
    charge_cache();
    outcome.cpu.curve.push_back(outcome.cpu.seconds.before_evaluation() + outcome.cpu.cached);
    if (place.loss_examples > 0) {
      point.scores.push_back({"train", "loss", place.loss_sum / place.loss_examples});
    }
    diagnostics_.report(point.scores);
    outcome.curve.push_back(std::move(point));

    const bool last = !training_ || outcome.epochs == spec_.train.epochs;
    const bool choosing = training_ && spec_.eval.select != Select::last;
    if (choosing ? improves(found.scores) : last) {
      outcome.best_epoch = outcome.epochs;
      outcome.results = std::move(found.scores);
      outcome.groups = std::move(found.groups);
      chosen_weights.clear();
      model_.save(Scope::weights, chosen_weights);
    }
    const uint32_t patience = choosing ? spec_.train.patience : 0;
    if (last || (patience > 0 && outcome.epochs - outcome.best_epoch >= patience))
      place.finished = 1;
    clock_.charge(&PhaseSeconds::eval, outcome);
  }

  // A split's scores start with the first metric. Of equal epochs, the earliest is chosen.
  bool improves(const std::vector<Score>& scores) {
    const double score = std::ranges::find(scores, choosing_split(), &Score::split)->value;
    if (score <= place.best_score) return false;
    place.best_score = score;
    return true;
  }

  PhaseClock clock_;
  const RunSpec& spec_;
  const Runtime& runtime_;
  double cache_charged_ = runtime_.cached_cpu_s;
  Graph graph_;
  Evaluator evaluator_;
  Instance model_;
  std::optional<antipode_train> training_;
  std::optional<CheckedSampler> sampler_;
  Diagnostics diagnostics_;
  size_t epoch_size_;
  std::vector<Example> examples_;  // of the epoch in progress
  std::vector<User> users_;
  std::vector<Item> positives_;
};

Run::Run(const RunSpec& spec, const Dataset& dataset, const Runtime& runtime)
    : loop_(std::make_unique<Loop>(spec, dataset, runtime)) {}

Run::~Run() = default;

bool Run::finished() const { return loop_->place.finished != 0; }

void Run::advance() { loop_->advance(); }

uint64_t Run::steps_per_epoch() const { return loop_->steps_per_epoch(); }

const Outcome& Run::outcome() const { return loop_->outcome; }

const std::string& Run::chosen_weights() const { return loop_->chosen_weights; }

void Run::checkpoint(std::string& append_to) const { loop_->save(append_to); }

void Run::resume(std::string_view checkpoint) { loop_->load(checkpoint); }

}  // namespace antipode::host
