// What an evaluation finds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace antipode::host {

struct Score {
  std::string split;  // validation or test; in a curve also train
  std::string metric;
  double value;

  void serialize(auto& archive) { archive(split, metric, value); }
};

// A test metric over some of the users, or over some of the items.
struct GroupScore {
  std::string grouping;  // user_activity (low, middle, high) or item_popularity (head, tail)
  std::string group;
  std::string metric;
  double value;
  uint64_t users;  // that the mean is over

  void serialize(auto& archive) { archive(grouping, group, metric, value, users); }
};

}  // namespace antipode::host
