#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "antipode/graph.hpp"
#include "antipode/kernels/loss_terms.hpp"

namespace antipode {

// One user's remembered items with their present scores, while a batch is drawn.
class ScoredMemory {
 public:
  struct Entry {
    Item item;
    float score;
    float key = 0;
  };

  ScoredMemory(size_t size, size_t fresh, float temperature)
      : temperature_(temperature),
        entries_(size),
        before_(size),
        words_((size + fresh + 3) / 4 * 4),
        noise_(words_.size()) {}

  std::span<Entry> entries() { return entries_; }

  // Draws as many as it holds, without replacement, from softmax(score / temperature) over its own
  // items and the fresh ones that it lacks. Those are the greatest of score / temperature plus
  // Gumbel noise (Kool et al. 2019), which it keeps in descending order.
  void redraw(std::span<const Item> fresh, const float* scores, Random random) {
    draw_noise(random);
    const size_t size = entries_.size();
    for (size_t n = 0; n < size; ++n) {
      before_[n] = entries_[n].item;
      insert({entries_[n].item, entries_[n].score, entries_[n].score / temperature_ - noise_[n]},
             n);
    }
    for (size_t n = 0; n < fresh.size(); ++n) {
      const float key = scores[n] / temperature_ - noise_[size + n];
      if (key > entries_.back().key && std::ranges::count(before_, fresh[n]) == 0)
        insert({fresh[n], scores[n], key}, size - 1);
    }
  }

 private:
  // log(-log u), for u uniform in (0, 1).
  void draw_noise(Random& random) {
    random.fill(words_);
    std::ranges::transform(words_, noise_.begin(), [](uint32_t word) {
      return (static_cast<float>(static_cast<int32_t>(word >> 9U)) + 0.5F) * 0x1p-23F;
    });
    kernels::logarithms(noise_);
    kernels::scale(noise_, -1);
    kernels::logarithms(noise_);
  }

  // Overwrites the entry at `place`, and keeps those up to it in order.
  void insert(Entry entry, size_t place) {
    for (; place > 0 && entries_[place - 1].key < entry.key; --place)
      entries_[place] = entries_[place - 1];
    entries_[place] = entry;
  }

  float temperature_;
  std::vector<Entry> entries_;
  std::vector<Item> before_;
  std::vector<uint32_t> words_;
  std::vector<float> noise_;
};

}  // namespace antipode
