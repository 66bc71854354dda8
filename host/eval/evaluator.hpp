#pragma once

#include <vector>

#include "host/data/dataset.hpp"
#include "host/eval/metric.hpp"
#include "host/eval/ranker.hpp"
#include "host/eval/scores.hpp"

namespace antipode::host {

struct Evaluation {
  std::vector<Score> scores;  // of each split that has a user to score
  std::vector<GroupScore> groups;
};

// Scores the validation and test pairs by ranking all items. One ranking serves both: the test
// list is what is left of it without the validation items, which the model is never told.
class Evaluator {
 public:
  Evaluator(const Dataset& dataset, std::vector<Metric> metrics, Cold cold);

  // Whether the split has a user to score.
  bool can_score(const HeldOut& split) const;
  Evaluation evaluate(const Ranker& ranker) const;

  // The first k items of the user's test list.
  std::vector<Ranking> recommend(const Ranker& ranker, std::span<const User> users,
                                 uint32_t k) const;

 private:
  class SplitTally;
  class GroupTally;

  size_t relevant(const HeldOut& split, User user) const;
  uint32_t depth(User user, uint32_t k) const;
  void drop_validation_items(User user, Ranking& ranking) const;

  const Dataset& dataset_;
  std::vector<Metric> metrics_;
  Cold cold_;
  uint32_t longest_k_;
  std::vector<User> users_;  // with something to find in either split
  std::vector<uint32_t> depths_;
  std::vector<bool> in_head_;  // the most popular fifth of the items
  // The most training items that a user of low, and of middle, activity has.
  std::array<size_t, 2> activity_limits_{};
};

}  // namespace antipode::host
