#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "antipode/graph.hpp"

namespace antipode::host {

// Lists of numbers, one after another. Each ascends.
struct Lists {
  std::vector<uint64_t> offsets{0};
  std::vector<uint32_t> values;

  size_t size() const { return offsets.size() - 1; }
  std::span<const uint32_t> operator[](size_t list) const {
    return {values.data() + offsets[list], values.data() + offsets[list + 1]};
  }

  void serialize(auto& archive) { archive(offsets, values); }
};

// For each value below `count`, the lists that hold it.
Lists transposed(const Lists& lists, size_t count);

// The validation or test pairs. A user or item is cold if it has no training pair, so that the
// model does not know it.
struct HeldOut {
  Lists items;                       // for each of the model's users: its items that are not cold
  std::vector<uint32_t> cold_items;  // for each of the model's users: how many more it has
  uint64_t cold_users = 0;
  uint64_t cold_user_pairs = 0;

  uint64_t cold_pairs() const;
  uint64_t pairs() const { return items.values.size() + cold_pairs(); }

  void serialize(auto& archive) { archive(items, cold_items, cold_users, cold_user_pairs); }
};

// A cleaned and split data set. The three parts share no pair.
struct Dataset {
  // Those with a training pair, numbered by length and then by bytes.
  std::vector<std::string> user_ids;
  std::vector<std::string> item_ids;
  Lists train;          // by user
  Lists train_by_item;  // its transpose
  HeldOut validation;
  HeldOut test;
  std::string train_digest;  // of `train` alone
  std::string digest;        // of the ids and all three parts
  // How the test and validation pairs were chosen, such as "test: given file; validation: none".
  std::string protocol;

  // These are empty unless the DatasetSpec asks for them.
  Lists dislikes;                   // by user; none is a training pair
  std::vector<double> train_times;  // beside train.values
  std::string dislikes_digest;
  std::string times_digest;

  // Of those two; empty if it has neither.
  std::string extras_digest() const { return dislikes_digest + times_digest; }

  // A view of the training pairs.
  Graph graph() const;

  // The binding stops compiling when a member is added, so that none is left out.
  void serialize(auto& archive) {
    auto& [users, items, by_user, by_item, held_for_validation, held_for_test, of_train, of_all,
           how, disliked, times, of_dislikes, of_times] = *this;
    archive(users, items, by_user, by_item, held_for_validation, held_for_test, of_train, of_all,
            how, disliked, times, of_dislikes, of_times);
  }
};

// Throws InputError for an id with no training pair.
User find_user(const Dataset& dataset, const std::string& id);

}  // namespace antipode::host
