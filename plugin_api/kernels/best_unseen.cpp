#include "antipode/kernels/best_unseen.hpp"

#include <algorithm>

#include <numeric>
#include <vector>

#include "antipode/kernels/graph_filter.hpp"

namespace antipode::kernels {
namespace {

struct NoNumber : Error {
  explicit NoNumber(const std::string& what) : Error(what + " of the graph filter is no number") {}
};

std::vector<ScoredItem> best_unseen(std::span<const float> scores, std::span<const Item> seen,
                                    size_t count) {
  if (count == 0) return {};
  BestItems<NoNumber> best(seen, count);
  best.offer(scores, [](size_t place) { return static_cast<Item>(place); });
  return best.take();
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
