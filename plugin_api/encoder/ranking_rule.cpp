#include "antipode/encoder/ranking_rule.hpp"

#include <cmath>

#include "antipode/loss_view.hpp"

namespace antipode::encoder {
namespace {

double log_degree(const Graph& graph, Item item) { return std::log(graph.users_of(item).size()); }

// Whether the negatives' mean log degree is over a third of the way from that of all items to that
// of the positives.
bool follows_popularity(const Graph& graph, const Batch& batch, const Negatives& negatives) {
  if (negatives.items == nullptr) return false;
  double of_all = 0;
  for (Item item = 0; item < graph.items(); ++item)
    of_all += log_degree(graph, item) / graph.items();
  double of_positives = 0;
  for (const Item item : batch.positives)
    of_positives += log_degree(graph, item) / static_cast<double>(batch.size());
  double sum = 0;
  double weights = 0;
  for (size_t n = 0; n < count_negatives(batch, negatives.layout); ++n) {
    const double weight = (negatives.weights == nullptr ? 1 : negatives.weights[n]) *
                          (negatives.offsets == nullptr ? 1 : std::exp(negatives.offsets[n]));
    sum += weight * log_degree(graph, negatives.items[n]);
    weights += weight;
  }
  return sum > weights * (of_all + (of_positives - of_all) / 3);
}

}  // namespace

RankingRule::RankingRule(const Setup& setup)
    : host_(setup.host()),
      graph_(setup.graph()),
      is_automatic_(setup.text("ranking") == "auto" && LossView(setup).takes_cosines()),
      state_(setup.text("ranking") == "cosine" ? State::cosine : State::dot) {
  if (is_automatic_) state_ = State::undecided;
}

void RankingRule::observe(const Batch& batch, const Negatives& negatives) {
  if (state_ != State::undecided) return;
  state_ = follows_popularity(graph_, batch, negatives) ? State::dot : State::cosine;
  if (state_ == State::dot)
    host_.log("ranking by dot product, since the negatives follow popularity");
}

}  // namespace antipode::encoder
