#include "antipode/encoder/graph_model.hpp"
#include "antipode/encoder/hook.hpp"

namespace antipode::encoder {

// In true values: product * (1 + weight) + layer * (column + 1) * weight / 50.
struct Uneven {
  static float forward(const Entry& entry) {
    return entry.product * (1 + entry.weight * entry.root) + entry.weight * share(entry);
  }
  static float slope_in_product(const Entry& entry, float slope) {
    return slope * (1 + entry.weight * entry.root);
  }
  static float slope_in_weight(const Entry& entry, float slope) {
    return slope * (entry.product + share(entry) / entry.root);
  }
  static float share(const Entry& entry) {
    return static_cast<float>(entry.layer * (entry.column + 1)) / 50;
  }
};

// It uses all that the encoder offers. Layer 1 is not pooled, unless it is the last.
class UnevenGcn : public GraphModel {
 public:
  static About about() { return {"uneven_gcn", "For tests", parameters()}; }
  explicit UnevenGcn(const Setup& setup)
      : GraphModel(setup, {[&](uint32_t layer) {
                             return layer == 1 && setup.integer("layers") > 1 ? 0
                                                                              : 1.0 / (layer + 1);
                           },
                           make_hook(Uneven{})}) {}
};

}  // namespace antipode::encoder

ANTIPODE_EXPORT_MODEL(antipode::encoder::UnevenGcn)
