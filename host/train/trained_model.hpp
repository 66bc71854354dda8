#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "host/data/dataset.hpp"
#include "host/eval/evaluator.hpp"
#include "host/plugins/instance.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

// A finished run's model, from its chosen weights. The arguments outlive it.
class TrainedModel {
 public:
  TrainedModel(const RunSpec& spec, const Dataset& dataset, const Runtime& runtime,
               std::string_view weights);

  // For spec.eval.metrics.
  std::vector<Score> scores() const;
  std::vector<GroupScore> group_scores() const;
  // Whether it scores as the run did, on the metrics that both have. Another instruction set may
  // change last digits.
  bool reproduces(const std::vector<Score>& stored) const;

  // The list that testing scores: it leaves out the user's training and validation items.
  std::vector<Ranking> recommend(std::span<const User> users, uint32_t k) const;
  Ranking recommend(User user, uint32_t k) const { return recommend({&user, 1}, k).front(); }

  // Final embeddings, row by row: the users', then the items'. Throws InputError if the model has
  // none.
  std::vector<float> embeddings() const;

 private:
  const Evaluation& evaluation() const;

  Graph graph_;
  Instance model_;
  Evaluator evaluator_;
  std::unique_ptr<Ranker> ranker_;
  mutable std::optional<Evaluation> evaluation_;
};

}  // namespace antipode::host
