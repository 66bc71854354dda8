#pragma once

#include <memory>
#include <span>
#include <vector>

#include "host/eval/best_items.hpp"
#include "host/plugins/instance.hpp"

namespace antipode::host {

// Ranks all items for users, with a model's present weights.
class Ranker {
 public:
  virtual ~Ranker() = default;

  // For users[n], its best depths[n] items outside its training pairs, or all if there are fewer.
  virtual std::vector<Ranking> rank(std::span<const User> users,
                                    std::span<const uint32_t> depths) const = 0;
};

// Uses the best ability that the model has. The arguments outlive the result.
std::unique_ptr<Ranker> make_ranker(const Instance& model, const Graph& graph,
                                    const ThreadPool& pool);

}  // namespace antipode::host
