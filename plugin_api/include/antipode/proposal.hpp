#pragma once

#include <span>
#include <string_view>

#include "antipode/batch.hpp"
#include "antipode/matrix.hpp"
#include "antipode/setup.hpp"

namespace antipode {

// The static sampler that a parameter names. Each call is made outside `parallel_for`.
class Proposal {
 public:
  Proposal(const Setup& setup, std::string_view parameter)
      : proposal_(whole(setup.value(parameter, ANTIPODE_SAMPLER).proposal)) {}

  // Fills in `width` items for each example. A second call with the same batch may give the same.
  void draw(const Batch& batch, uint32_t width, Item* items) const {
    antipode_batch wanted = batch.abi();
    wanted.negatives = width;
    throw_if(proposal_.draw(proposal_.context, &wanted, items));
  }

  // A row for each user: the logarithm of the chance that one draw gives each of its items.
  Matrix log_probabilities(std::span<const User> users, std::span<const Item> items) const {
    if (proposal_.log_probabilities == nullptr) throw Error("its proposal gives no probabilities");
    const auto width = static_cast<uint32_t>(users.empty() ? 0 : items.size() / users.size());
    Matrix logs(users.size(), width);
    throw_if(proposal_.log_probabilities(proposal_.context, users.data(), users.size(),
                                         items.data(), width, logs.data()));
    return logs;
  }

 private:
  antipode_proposal proposal_;
};

}  // namespace antipode
