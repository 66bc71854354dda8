#include "host/train/trained_model.hpp"

#include <fmt/core.h>

#include <numeric>

#include <cmath>
#include "host/plugins/view_of.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

TrainedModel::TrainedModel(const RunSpec& spec, const Dataset& dataset, const Runtime& runtime,
                           std::string_view weights)
    : graph_(dataset.graph()),
      model_(spec.model, runtime, {spec.seed, &graph_.abi(), dataset.train_digest}),
      evaluator_(dataset, spec.eval.metrics, spec.eval.cold) {
  model_.load(Scope::weights, weights);
  ranker_ = make_ranker(model_, graph_, runtime.pool);
}

const Evaluation& TrainedModel::evaluation() const {
  if (!evaluation_) evaluation_ = evaluator_.evaluate(*ranker_);
  return *evaluation_;
}

std::vector<Score> TrainedModel::scores() const { return evaluation().scores; }

std::vector<GroupScore> TrainedModel::group_scores() const { return evaluation().groups; }

bool TrainedModel::reproduces(const std::vector<Score>& stored) const {
  constexpr double tolerance = 1e-4;
  for (const Score& now : evaluation().scores) {
    for (const Score& then : stored) {
      if (now.split == then.split && now.metric == then.metric &&
          std::abs(now.value - then.value) > tolerance * then.value) {
        return false;
      }
    }
  }
  return true;
}

std::vector<Ranking> TrainedModel::recommend(std::span<const User> users, uint32_t k) const {
  return evaluator_.recommend(*ranker_, users, k);
}

std::vector<float> TrainedModel::embeddings() const {
  if (!model_.plugin().can(ANTIPODE_EMBEDDINGS)) {
    throw InputError(fmt::format("model '{}' has no embeddings", model_.plugin().name()));
  }
  std::vector<Node> nodes(graph_.nodes());
  std::iota(nodes.begin(), nodes.end(), 0);
  const Matrix rows = view_of(model_).gather(nodes);
  return {rows.data(), rows.data() + rows.size()};
}

}  // namespace antipode::host
