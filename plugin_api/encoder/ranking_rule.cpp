#include "antipode/encoder/ranking_rule.hpp"

#include <cmath>

#include "antipode/loss_view.hpp"

namespace antipode::encoder {
namespace {

// Whether the negatives' mean log degree is over a sixth of the way from the mean over items to the
// mean over pairs, and further than chance would bring it.
bool follows_popularity(const Graph& graph, const Batch& batch, const Negatives& negatives) {
  if (negatives.items == nullptr) return false;
  Eigen::ArrayXd degrees(graph.items());
  for (Item item = 0; item < graph.items(); ++item)
    degrees(item) = static_cast<double>(graph.users_of(item).size());
  const Eigen::ArrayXd logs = degrees.log() - degrees.log().mean();
  double sum = 0;
  double weights = 0;
  double squares = 0;
  for (size_t n = 0; n < count_negatives(batch, negatives.layout); ++n) {
    const double weight = (negatives.weights == nullptr ? 1 : negatives.weights[n]) *
                          (negatives.offsets == nullptr ? 1 : std::exp(negatives.offsets[n]));
    sum += weight * logs(negatives.items[n]);
    weights += weight;
    squares += weight * weight;
  }
  const double of_pairs = (degrees * logs).sum() / degrees.sum();
  return sum > std::max(weights * of_pairs / 6, 5 * std::sqrt(squares * logs.square().mean()));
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
