#pragma once

#include <cstdint>
#include <vector>

#include "antipode/batch.hpp"
#include "antipode/bytes.hpp"
#include "antipode/model_view.hpp"
#include "host/data/dataset.hpp"
#include "host/eval/scores.hpp"

namespace antipode::host {

// What a sampler's negatives are like, from one negative for each of an epoch's last examples. It
// only looks at what training draws anyway, so it changes no result.
class Diagnostics {
 public:
  static constexpr size_t sample_size = 4096;

  Diagnostics(const Dataset& dataset, ModelView model, uint64_t seed);

  // Takes in the batch's last `count` examples, before the model has learnt from them.
  void observe(const Batch& batch, const Negatives& negatives, size_t count);
  // Appends the findings, and starts afresh.
  void report(std::vector<Score>& scores);

  void serialize(auto& archive) {
    archive(sums_.hardness, sums_.scored, sums_.false_negatives, items_);
  }

 private:
  Item pick_item(const Batch& batch, const Negatives& negatives, size_t example) const;
  void observe_vectors(const Batch& batch, const Negatives& negatives, size_t first);
  void add_hardness(float positive_score, float negative_score);

  const Dataset& dataset_;
  ModelView model_;
  Stream stream_;
  struct Sums {
    double hardness = 0;
    double scored = 0;
    double false_negatives = 0;
  } sums_;
  std::vector<Item> items_;
};

}  // namespace antipode::host
