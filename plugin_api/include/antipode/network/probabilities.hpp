#pragma once

#include <vector>

#include "antipode/network/measure_rows.hpp"
#include "antipode/network/rule.hpp"

namespace antipode {

// The chance that one draw under a rule gives an item. After one pass over the measure, each takes
// a single look-up.
class Probabilities {
 public:
  Probabilities(const Graph& graph, const Rule& rule, MeasureRows& rows)
      : graph_(graph), rule_(rule), rows_(rows), users_(graph.users()) {
    rows.hold_all();
    rows.for_all_blocks([&](UserRange users) {
      Chances chances(rule_, graph_);
      rows.read(users, [&](User user, auto row) {
        if (graph_.candidates(user) == 0) return;
        chances.set(user, row);
        users_[user] = {chances.bounds(), chances.total_weight()};
      });
    });
  }

  double of(User user, Item item) const {
    const double uniform = 1.0 / graph_.candidates(user);
    const Summary& summary = users_[user];
    if (summary.total_weight == 0) return uniform;
    float weight = rows_.at(user, item);
    rule_.weigh({&weight, 1}, summary.bounds);
    return rule_.uniform_mix * uniform + (1 - rule_.uniform_mix) * weight / summary.total_weight;
  }

 private:
  struct Summary {
    Rule::Bounds bounds;
    double total_weight = 0;
  };

  Graph graph_;
  Rule rule_;
  const MeasureRows& rows_;
  std::vector<Summary> users_;
};

}  // namespace antipode
