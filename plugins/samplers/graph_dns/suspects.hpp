#pragma once

#include <string>
#include <vector>

#include "antipode/setup.hpp"

namespace antipode {

// For each user, the candidates that the graph makes likeliest to be unseen positives.
class Suspects {
 public:
  // `key` stands for `count` and `ridge` in the host's cache.
  Suspects(const Setup& setup, uint32_t count, double ridge, const std::string& key);

  // The filter's prediction over the mean of the user's ten greatest; 0 for any other item.
  float suspicion(User user, Item item) const {
    const Suspect* list = lists_ + size_t{user} * count_;
    const Suspect& found =
        list[count_leading(count_ - 1, [&](size_t n) { return list[n].item < item; })];
    return found.item == item ? found.suspicion : 0;
  }

 private:
  struct Suspect {
    Item item;
    float suspicion;
  };

  void find(const Setup& setup, double ridge, Suspect* lists) const;

  uint32_t count_;
  const Suspect* lists_ =
      nullptr;  // [users][count_], by item; a short one ends in ANTIPODE_NO_ITEM
  std::vector<Suspect> uncached_;
};

}  // namespace antipode
