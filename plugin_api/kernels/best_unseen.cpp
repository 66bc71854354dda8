#include "antipode/kernels/best_unseen.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <vector>

#include "antipode/kernels/graph_filter.hpp"
#include "antipode/kernels/simd.hpp"

namespace antipode::kernels {
namespace {

// The list is cut back whenever it has doubled, and its last score then bars most of the rest.
std::vector<ScoredItem> best_unseen(std::span<const float> scores, std::span<const Item> seen,
                                    size_t count) {
  const auto before = [](ScoredItem a, ScoredItem b) {
    return a.score > b.score || (a.score == b.score && a.item < b.item);
  };
  std::vector<ScoredItem> list;
  if (count == 0) return list;
  float bar = -std::numeric_limits<float>::infinity();
  const auto cut = [&] {
    std::ranges::nth_element(list, list.begin() + static_cast<ptrdiff_t>(count) - 1, before);
    list.resize(count);
    bar = list.back().score;
  };
  std::array<uint32_t, 256> places;
  for (size_t first = 0; first < scores.size(); first += places.size()) {
    const auto part = scores.subspan(first, std::min(places.size(), scores.size() - first));
    const size_t found = places_not_below(part, bar, places.data());
    for (const uint32_t place : std::span(places).first(found)) {
      const auto item = static_cast<Item>(first + place);
      if (part[place] > bar && !sorted_contains(seen, item)) list.push_back({item, part[place]});
    }
    if (list.size() / 2 >= count) cut();
  }
  if (list.size() > count) cut();
  std::ranges::sort(list, before);
  return list;
}

}  // namespace

void for_best_unseen(const Graph& graph, size_t count, const Host& host,
                     const AddScores& add_scores,
                     const std::function<void(User, std::span<const ScoredItem>)>& take) {
  constexpr size_t block = GraphFilter::users_at_once;
  constexpr uint64_t slabs = 5;  // the scores, and up to four that a filter works in
  std::vector<User> everyone(graph.users());
  std::iota(everyone.begin(), everyone.end(), 0);
  const auto start = [&] {
    return [&, scores = Matrix(block, graph.items())](size_t index) mutable {
      const auto users = std::span(everyone).subspan(
          index * block, std::min(block, everyone.size() - index * block));
      scores.setZero();
      add_scores(users, map_rows(scores.data(), users.size(), graph.items()));
      for (size_t n = 0; n < users.size(); ++n) {
        take(users[n],
             best_unseen({&scores(n, 0), graph.items()}, graph.items_of(users[n]), count));
      }
    };
  };
  host.share_out("finding likely positives", (everyone.size() + block - 1) / block,
                 slabs * graph.nodes() * block * sizeof(float), start);
}

}  // namespace antipode::kernels
