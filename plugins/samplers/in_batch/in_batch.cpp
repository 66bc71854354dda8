#include <algorithm>
#include <cmath>
#include <vector>

#include "antipode/sampler.hpp"

namespace antipode {

// The model leaves out each user's training items, and with them the example's own positive.
class InBatch {
 public:
  static About about() {
    return {
        .name = "in_batch",
        .help = "The batch's other positives",
        .parameters = {Parameter::integer("width", 0,
                                          "How many of them, from the first on; 0 for all")
                           .within(0, 1e6)
                           .added(),
                       Parameter::real("log_q", 0, "Share of the correction for their popularity")
                           .within(0, 1)
                           .usually(0, 1)
                           .needs(ANTIPODE_OFFSETS)
                           .added()},
        .needs = {ANTIPODE_SHARED_NEGATIVES},
        // Its negatives follow popularity, which cosines then lack and the lengths hold.
        .defaults = {"train.negatives=1", "model.ranking=dot"}};
  }

  explicit InBatch(const Setup& setup) : width_(setup.integer<uint32_t>("width")) {
    const double share = setup.real("log_q");
    if (share == 0) return;
    // Yi et al. 2019: -share * log q, where q is an item's share of the pairs, and a constant that
    // keeps the mean weight 1.
    const Graph graph = setup.graph();
    double mean_weight = 0;
    for (Item item = 0; item < graph.items(); ++item) {
      const auto degree = static_cast<double>(graph.users_of(item).size());
      offsets_.push_back(static_cast<float>(-share * std::log(degree)));
      mean_weight += std::pow(degree, 1 - share) / static_cast<double>(graph.pairs());
    }
    for (float& offset : offsets_) offset -= static_cast<float>(std::log(mean_weight));
  }

  Layout layout(const Batch& batch) const {
    const auto all = static_cast<uint32_t>(batch.size());
    return {ANTIPODE_FORM_SHARED, width_ == 0 ? all : std::min(width_, all)};
  }

  void draw(const Batch& batch, const Negatives& negatives) const {
    const auto items = batch.positives.first(negatives.layout.width);
    std::ranges::copy(items, negatives.items);
    if (offsets_.empty()) return;
    std::ranges::transform(items, negatives.offsets, [&](Item item) { return offsets_[item]; });
  }

 private:
  uint32_t width_;
  std::vector<float> offsets_;  // by item
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::InBatch)
