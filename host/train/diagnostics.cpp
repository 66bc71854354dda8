#include "host/train/diagnostics.hpp"

#include <algorithm>
#include <cmath>

#include "host/system/random.hpp"

namespace antipode::host {

Diagnostics::Diagnostics(const Dataset& dataset, ModelView model, uint64_t seed)
    : dataset_(dataset), model_(model), stream_(random_stream(seed, "diagnostics")) {}

// One of the example's negatives, as likely as its weight before any offset; or none.
Item Diagnostics::pick_item(const Batch& batch, const Negatives& negatives, size_t example) const {
  if (negatives.example_weights != nullptr && negatives.example_weights[example] == 0)
    return ANTIPODE_NO_ITEM;
  Random random = stream_.at(batch.position + example);
  const uint32_t width = negatives.layout.width;
  if (negatives.layout.form == ANTIPODE_FORM_SHARED) {
    for (int attempt = 0; attempt < 16; ++attempt) {
      const Item item = negatives.items[random.below(width)];
      if (!sorted_contains(dataset_.train[batch.users[example]], item)) return item;
    }
    return ANTIPODE_NO_ITEM;
  }
  size_t at = example * width;
  if (negatives.weights == nullptr) return negatives.items[at + random.below(width)];
  double point = random.uniform();
  while (at + 1 < (example + 1) * width && (point -= negatives.weights[at]) > 0) ++at;
  return negatives.items[at];
}

void Diagnostics::observe(const Batch& batch, const Negatives& negatives, size_t count) {
  const size_t first = batch.size() - std::min(count, batch.size());
  if (negatives.items == nullptr) return observe_vectors(batch, negatives, first);

  std::vector<User> users;
  std::vector<Item> pairs;
  for (size_t n = first; n < batch.size(); ++n) {
    const Item item = pick_item(batch, negatives, n);
    if (item == ANTIPODE_NO_ITEM) continue;
    users.push_back(batch.users[n]);
    pairs.insert(pairs.end(), {batch.positives[n], item});
    items_.push_back(item);
    if (sorted_contains(dataset_.validation.items[batch.users[n]], item)) ++sums_.false_negatives;
  }
  if (users.empty() || !model_.can(ANTIPODE_SCORE)) return;
  const Matrix scores = model_.score(users, pairs);
  for (const auto& row : scores.rowwise()) add_hardness(row(0), row(1));
}

void Diagnostics::observe_vectors(const Batch& batch, const Negatives& negatives, size_t first) {
  std::vector<Node> nodes;
  for (size_t n = first; n < batch.size(); ++n) {
    nodes.insert(nodes.end(), {batch.users[n], dataset_.graph().node_of(batch.positives[n])});
  }
  const Matrix rows = model_.gather(nodes);
  const uint32_t width = negatives.layout.width;
  const MatrixMap vectors = map_rows(negatives.vectors, batch.size() * width, rows.cols());
  const bool normalises = model_.normalises();
  for (size_t n = first; n < batch.size(); ++n) {
    const auto user = rows.row(2 * (n - first));
    const size_t picked = n * width + stream_.at(batch.position + n).below(width);
    const float length = normalises ? std::max(vectors.row(picked).norm(), 1e-12F) : 1;
    add_hardness(user.dot(rows.row(2 * (n - first) + 1)), user.dot(vectors.row(picked)) / length);
  }
}

void Diagnostics::add_hardness(float positive_score, float negative_score) {
  sums_.hardness += 1 / (1 + std::exp(double{positive_score} - negative_score));
  ++sums_.scored;
}

void Diagnostics::report(std::vector<Score>& scores) {
  if (sums_.scored > 0) scores.push_back({"train", "hardness", sums_.hardness / sums_.scored});
  if (!items_.empty()) {
    const auto count = static_cast<double>(items_.size());
    if (!dataset_.validation.items.values.empty()) {
      scores.push_back({"train", "false_negative_rate", sums_.false_negatives / count});
    }
    std::vector<bool> drawn(dataset_.train_by_item.size());
    double degrees = 0;
    for (const Item item : items_) {
      degrees += static_cast<double>(dataset_.train_by_item[item].size());
      drawn[item] = true;
    }
    const auto distinct = static_cast<double>(std::count(drawn.begin(), drawn.end(), true));
    scores.push_back({"train", "negative_popularity", degrees / count});
    scores.push_back({"train", "negative_coverage", distinct / static_cast<double>(drawn.size())});
  }
  sums_ = {};
  items_.clear();
}

}  // namespace antipode::host
