#pragma once

#include <vector>

#include "antipode/model_view.hpp"
#include "host/eval/ranker.hpp"

namespace antipode::host {

// Exact ranking by dot product, a tile of scores at a time. Items are met by falling length, and a
// user is done once |user| |item| cannot reach its list (Teflioudi et al. 2015).
class EmbeddingRanker final : public Ranker {
 public:
  EmbeddingRanker(ModelView model, const Graph& graph, const ThreadPool& pool);

  std::vector<Ranking> rank(std::span<const User> users,
                            std::span<const uint32_t> depths) const override;

 private:
  void rank_block(Matrix users, std::span<BestItems> best) const;

  ModelView model_;
  const Graph& graph_;
  const ThreadPool& pool_;
  std::vector<Item> items_;     // by falling length
  std::vector<float> lengths_;  // in that order
  Matrix panels_;               // in that order; a row holds product_columns items, transposed
};

}  // namespace antipode::host
