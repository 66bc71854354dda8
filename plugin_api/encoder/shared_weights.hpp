#pragma once

#include <Eigen/Core>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "antipode/batch.hpp"

namespace antipode::encoder {

// What each example makes of the negatives that a batch shares. An item may be there several times.
class SharedWeights {
 public:
  SharedWeights(const Negatives& negatives, size_t catalogue)
      : first_(catalogue, none),
        next_(negatives.layout.width),
        example_offsets_(negatives.example_offsets) {
    for (uint32_t place = 0; place < next_.size(); ++place)
      next_[place] = std::exchange(first_[negatives.items[place]], place);
    if (negatives.offsets != nullptr)
      factors_ = Eigen::ArrayXf::Map(negatives.offsets, next_.size()).exp();
  }

  // Equal weights that sum to 1, and zero for the items in `seen`.
  void leave_out(std::span<const Item> seen, std::vector<float>& weights) const {
    size_t left = next_.size();
    for (const Item item : seen) for_each_place(item, [&](uint32_t) { --left; });
    weights.assign(next_.size(), left == 0 ? 0.0F : 1.0F / static_cast<float>(left));
    for (const Item item : seen) for_each_place(item, [&](uint32_t place) { weights[place] = 0; });
  }

  void apply_offsets(size_t example, std::vector<float>& weights) const {
    if (factors_.size() > 0) Eigen::ArrayXf::Map(weights.data(), factors_.size()) *= factors_;
    if (example_offsets_ == nullptr) return;
    const antipode_item_offsets& own = example_offsets_[example];
    for (size_t n = 0; n < own.count; ++n)
      for_each_place(own.items[n],
                     [&](uint32_t place) { weights[place] *= std::exp(own.offsets[n]); });
  }

 private:
  static constexpr uint32_t none = UINT32_MAX;

  template <class Visit>
  void for_each_place(Item item, Visit visit) const {
    for (uint32_t place = first_[item]; place != none; place = next_[place]) visit(place);
  }

  std::vector<uint32_t> first_;
  std::vector<uint32_t> next_;
  Eigen::ArrayXf factors_;
  const antipode_item_offsets* example_offsets_;
};

}  // namespace antipode::encoder
