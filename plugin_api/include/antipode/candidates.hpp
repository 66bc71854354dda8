#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "antipode/batch.hpp"
#include "antipode/model_view.hpp"
#include "antipode/parameter.hpp"
#include "antipode/proposal.hpp"

namespace antipode {

// The items that a sampler which looks at the model chooses from. Each negative of each example has
// its own, drawn with replacement from a proposal. Scores need ANTIPODE_SCORE.
class Candidates {
 public:
  // The sampler's own parameters, after the two that this class reads. `count` is a default.
  static std::vector<Parameter> parameters(std::vector<Parameter> own = {}, int64_t count = 16) {
    own.insert(own.begin(),
               {Parameter::integer("candidates", count, "Items to choose each negative from")
                    .within(1, 4096)
                    .usually_logarithmic(2, 64),
                Parameter::sampler("proposal", "uniform", "The static sampler that draws them")});
    return own;
  }

  explicit Candidates(const Setup& setup)
      : model_(setup),
        proposal_(setup, "proposal"),
        count_(setup.integer<uint32_t>("candidates")) {}

  uint32_t count() const { return count_; }

  void draw(const Batch& batch) {
    if (batch.size() * batch.negatives * count_ > size_t{1} << 28U) {
      throw Error("batch_size * negatives * candidates is above 2^28");
    }
    batch_ = batch;
    items_.resize(batch.size() * batch.negatives * count_);
    proposal_.draw(batch, batch.negatives * count_, items_.data());
  }

  // Below, a row stands for one negative: row / batch.negatives is its example.
  std::span<const Item> items() const { return items_; }
  Item item(size_t row, size_t candidate) const { return items_[row * count_ + candidate]; }

  Matrix scores(int32_t layer = final_layer) const {
    return by_row(model_.score(batch_.users, items_, layer));
  }
  // Of being drawn. The proposal needs ANTIPODE_PROBABILITIES.
  Matrix log_probabilities() const {
    return by_row(proposal_.log_probabilities(batch_.users, items_));
  }

  // By example.
  Eigen::VectorXf positive_scores() const { return model_.score(batch_.users, batch_.positives); }

 private:
  Matrix by_row(Matrix values) const {
    values.resize(static_cast<Eigen::Index>(items_.size() / count_), count_);  // keeps the values
    return values;
  }

  ModelView model_;
  Proposal proposal_;
  uint32_t count_;
  Batch batch_;
  std::vector<Item> items_;
};

// The first place of a row's greatest value.
template <class Row>
size_t place_of_greatest(const Row& row) {
  size_t best = 0;
  float greatest = row(0);
  for (Eigen::Index n = 1; n < row.size(); ++n) {
    best = row(n) > greatest ? static_cast<size_t>(n) : best;
    greatest = std::max(greatest, row(n));
  }
  return best;
}

}  // namespace antipode
