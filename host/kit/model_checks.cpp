#include <fmt/core.h>

#include "host/kit/checks.hpp"
#include "host/train/run.hpp"
#include "host/train/trained_model.hpp"

namespace antipode::host {
namespace {

// The subject's short run on planted data.
struct Training {
  explicit Training(const Subject& subject, uint32_t threads = 1, uint32_t epochs = 3)
      : spec(subject.run()), runtime(threads) {
    spec.train.epochs = epochs;
    run.emplace(spec, dataset, runtime);
  }

  // All that it found, to compare with another.
  std::pair<std::string, std::vector<double>> finish() {
    while (!run->finished()) run->advance();
    std::vector<double> values;
    for (const CurvePoint& point : run->outcome().curve) {
      for (const Score& score : point.scores) values.push_back(score.value);
    }
    return {run->chosen_weights(), values};
  }

  Dataset dataset = planted_dataset();
  RunSpec spec;
  CheckRuntime runtime;
  std::optional<Run> run;
};

std::string learns_planted_structure(const Subject& subject) {
  Training training(subject, 1, 300);
  const double chance = 10.0 / training.dataset.graph().items();
  double recall = 0;
  while (!training.run->finished() && recall < 3 * chance) {
    training.run->advance();
    const std::vector<CurvePoint>& curve = training.run->outcome().curve;
    if (!curve.empty()) recall = curve.back().scores.front().value;
  }
  std::string found = fmt::format("recall@10 is {:.3f} after {} epochs, and {:.3f} by chance",
                                  recall, training.run->outcome().epochs, chance);
  expect(recall >= 3 * chance, found);
  return found;
}

std::string training_repeats(const Subject& subject) {
  const auto alone = Training(subject).finish();
  expect(Training(subject).finish() == alone, "one seed gave two results");
  expect(Training(subject, 3).finish() == alone, "3 threads gave other bits than 1");
  return "";
}

std::string model_state_survives(const Subject& subject) {
  Training first(subject);
  for (int step = 0; step < 5 && !first.run->finished(); ++step) first.run->advance();
  Training resumed(subject);
  std::string checkpoint;
  first.run->checkpoint(checkpoint);
  resumed.run->resume(checkpoint);
  expect(resumed.finish() == first.finish(), "it trained otherwise after a resume");
  const TrainedModel reloaded(first.spec, first.dataset, first.runtime,
                              first.run->chosen_weights());
  expect(reloaded.scores().front().value == first.run->outcome().results.front().value,
         "its saved weights rank otherwise");
  return "";
}

std::string step_throughput(const Subject& subject) {
  Training training(subject, 1, 10);
  training.finish();
  const Outcome& outcome = training.run->outcome();
  if (outcome.steps == 0)
    return fmt::format("fitted and ranked in {:.3g} s", outcome.seconds.total());
  return fmt::format("{:.0f} steps a second on one thread",
                     static_cast<double>(outcome.steps) / outcome.seconds.train);
}

}  // namespace

std::vector<Check> model_checks() {
  return {{"it learns planted structure",
           "Check the gradient's sign and the default learning rate; a higher score must mean a "
           "better item.",
           learns_planted_structure},
          {"one seed gives one result on any threads",
           "Take all randomness from host.stream(), and add floats in an order that the threads do "
           "not change.",
           training_repeats},
          {"state survives a checkpoint",
           "Save and load the weights and, for Scope::all, the optimiser's state too.",
           model_state_survives},
          {"throughput", "Train without failing, however long the run.", step_throughput}};
}

}  // namespace antipode::host
