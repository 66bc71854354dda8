#include "plugins/samplers/graph_dns/suspects.hpp"

#include <algorithm>

#include "antipode/kernels/best_unseen.hpp"
#include "plugins/samplers/graph_dns/ridge_filter.hpp"

namespace antipode {

Suspects::Suspects(const Setup& setup, uint32_t count, double ridge, const std::string& key)
    : count_(count) {
  const size_t length = size_t{setup.graph().users()} * count;
  lists_ = reinterpret_cast<const Suspect*>(setup.host().cached(
      key, length * sizeof(Suspect),
      [&](std::byte* bytes) { find(setup, ridge, reinterpret_cast<Suspect*>(bytes)); }));
  if (lists_ != nullptr) return;
  uncached_.resize(length);
  find(setup, ridge, uncached_.data());
  lists_ = uncached_.data();
}

void Suspects::find(const Setup& setup, double ridge, Suspect* lists) const {
  constexpr size_t scale_from = 10;
  const RidgeFilter filter(setup.graph(), ridge);
  const auto keep = [&](User user, std::span<const kernels::ScoredItem> best) {
    best = best.first(count_leading(best.size(), [&](size_t n) { return best[n].score > 0; }));
    double sum = 0;
    for (size_t n = 0; n < std::min(scale_from, best.size()); ++n) sum += best[n].score;
    const std::span list(lists + size_t{user} * count_, count_);
    std::ranges::fill(list, Suspect{ANTIPODE_NO_ITEM, 0});
    for (size_t n = 0; n < std::min(list.size(), best.size()); ++n) {
      list[n] = {best[n].item, static_cast<float>(best[n].score / sum * scale_from)};
    }
    std::ranges::sort(list, {}, &Suspect::item);
  };
  kernels::for_best_unseen(
      setup.graph(), std::max<size_t>(count_, scale_from), setup.host(),
      [&](std::span<const User> users, MatrixMap scores) { filter.score(users, scores); }, keep);
}

}  // namespace antipode
