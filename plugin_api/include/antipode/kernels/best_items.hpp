#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "antipode/graph.hpp"
#include "antipode/kernels/simd.hpp"

namespace antipode::kernels {

struct ScoredItem {
  Item item;
  float score;
};

// Ties fall by item number, which knows nothing of the held-out pairs.
inline bool ranks_before(const ScoredItem& a, const ScoredItem& b) {
  return a.score > b.score || (a.score == b.score && a.item < b.item);
}

// The best of the scores offered for one user, leaving out the items that it has seen. It
// throws NoNumber for a NaN.
template <class NoNumber>
class BestItems {
 public:
  BestItems(std::span<const Item> seen, size_t count) : seen_(seen), count_(count) {
    kept_.reserve(2 * count);
  }

  // No lower score can be among the best.
  float threshold() const { return bar_.score; }

  // scores[n] belongs to item_at(n).
  template <class ItemAt>
  void offer(std::span<const float> scores, ItemAt item_at) {
    // Most scores that enter an empty list would only be pushed out again.
    if (kept_.empty()) bar_.score = bound_of_greatest(scores, count_ + seen_.size());
    std::array<uint32_t, 256> places;
    for (size_t first = 0; first < scores.size(); first += places.size()) {
      const auto part = scores.subspan(first, std::min(places.size(), scores.size() - first));
      const size_t found = places_not_below(part, bar_.score, places.data());
      for (const uint32_t place : std::span(places).first(found)) {
        if (std::isnan(part[place])) throw NoNumber("a score");
        const ScoredItem next{item_at(first + place), part[place]};
        if (ranks_before(next, bar_) && !sorted_contains(seen_, next.item)) keep(next);
      }
    }
  }

  std::vector<ScoredItem> take() {
    if (count_ > short_list) std::ranges::sort(kept_, ranks_before);
    kept_.resize(std::min(kept_.size(), count_));
    return std::move(kept_);
  }

 private:
  static constexpr size_t short_list = 64;

  // A short list stays in order. A long one is cut back whenever it has doubled.
  void keep(const ScoredItem& next) {
    kept_.push_back(next);
    if (count_ <= short_list) {
      auto place = kept_.end() - 1;
      for (; place != kept_.begin() && ranks_before(next, place[-1]); --place) *place = place[-1];
      *place = next;
      if (kept_.size() < count_) return;
    } else {
      if (kept_.size() < 2 * count_) return;
      std::ranges::nth_element(kept_, kept_.begin() + static_cast<ptrdiff_t>(count_) - 1,
                               ranks_before);
    }
    kept_.resize(count_);
    bar_ = kept_.back();
  }

  std::span<const Item> seen_;
  size_t count_;
  std::vector<ScoredItem> kept_;
  ScoredItem bar_{ANTIPODE_NO_ITEM, -std::numeric_limits<float>::infinity()};
};

}  // namespace antipode::kernels
