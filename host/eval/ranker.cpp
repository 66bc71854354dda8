#include "host/eval/ranker.hpp"

#include <fmt/core.h>

#include "host/eval/embedding_ranker.hpp"
#include "host/plugins/view_of.hpp"

namespace antipode::host {
namespace {

// The model gives whole rows of scores.
class ScoreRanker final : public Ranker {
 public:
  ScoreRanker(const Instance& model, const Graph& graph, const ThreadPool& pool)
      : model_(model), graph_(graph), pool_(pool) {}

  std::vector<Ranking> rank(std::span<const User> users,
                            std::span<const uint32_t> depths) const override {
    const size_t items = graph_.items();
    const size_t block = std::clamp<size_t>((size_t{1} << 23U) / items, 1, 512);
    std::vector<float> scores(std::min(block, users.size()) * items);
    std::vector<Ranking> rankings(users.size());
    for (size_t first = 0; first < users.size(); first += block) {
      const size_t count = std::min(block, users.size() - first);
      model_.check(model_.table<antipode_score_all>(ANTIPODE_SCORE_ALL)
                       ->score_all(model_.handle(), &users[first], count, scores.data()));
      pool_.parallel_for(count, [&](size_t n) {
        BestItems best(graph_.items_of(users[first + n]), depths[first + n]);
        best.offer({&scores[n * items], items},
                   [](size_t item) { return static_cast<Item>(item); });
        rankings[first + n] = best.take();
      });
    }
    return rankings;
  }

 private:
  const Instance& model_;
  const Graph& graph_;
  const ThreadPool& pool_;
};

// The model ranks for itself, and its lists are checked.
class OwnRanker final : public Ranker {
 public:
  OwnRanker(const Instance& model, const Graph& graph) : model_(model), graph_(graph) {}

  std::vector<Ranking> rank(std::span<const User> users,
                            std::span<const uint32_t> depths) const override {
    const uint32_t k = std::ranges::max(depths);
    std::vector<Item> items(users.size() * k, ANTIPODE_NO_ITEM);
    std::vector<float> scores(items.size());
    model_.check(
        model_.table<antipode_top_k>(ANTIPODE_TOP_K)
            ->top_k(model_.handle(), users.data(), users.size(), k, items.data(), scores.data()));
    std::vector<Ranking> rankings(users.size());
    std::vector<size_t> listed_for(graph_.items(), users.size());
    for (size_t n = 0; n < users.size(); ++n) {
      for (size_t rank = 0; rank < std::min(depths[n], graph_.candidates(users[n])); ++rank) {
        const Recommendation next{items[n * k + rank], scores[n * k + rank]};
        if (std::isnan(next.score)) throw Diverged("a score");
        if (next.item >= graph_.items() || graph_.has(users[n], next.item) ||
            std::exchange(listed_for[next.item], n) == n ||
            (rank > 0 && !ranks_before(rankings[n].back(), next))) {
          model_.fail(
              fmt::format("top_k lists item {} for user {}, which is out of range, "
                          "a training item, repeated or out of order",
                          next.item, users[n]));
        }
        rankings[n].push_back(next);
      }
    }
    return rankings;
  }

 private:
  const Instance& model_;
  const Graph& graph_;
};

}  // namespace

std::unique_ptr<Ranker> make_ranker(const Instance& model, const Graph& graph,
                                    const ThreadPool& pool) {
  const auto own = model.table<antipode_top_k>(ANTIPODE_TOP_K);
  if (own && (own->offered == nullptr || own->offered(model.handle()) != 0)) {
    return std::make_unique<OwnRanker>(model, graph);
  }
  if (model.plugin().can(ANTIPODE_SCORE_ALL))
    return std::make_unique<ScoreRanker>(model, graph, pool);
  return std::make_unique<EmbeddingRanker>(view_of(model), graph, pool);
}

}  // namespace antipode::host
