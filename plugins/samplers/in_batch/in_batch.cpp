#include <algorithm>

#include "antipode/sampler.hpp"

namespace antipode {

// The model leaves out each user's training items, and with them the example's own positive.
class InBatch {
 public:
  static About about() {
    return {"in_batch", "The batch's other positives", {}, {ANTIPODE_SHARED_NEGATIVES}};
  }

  explicit InBatch(const Setup& /*setup*/) {}

  static Layout layout(const Batch& batch) {
    return {ANTIPODE_FORM_SHARED, static_cast<uint32_t>(batch.size())};
  }

  static void draw(const Batch& batch, const Negatives& negatives) {
    std::ranges::copy(batch.positives, negatives.items);
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::InBatch)
