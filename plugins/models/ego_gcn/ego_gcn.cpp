#include "antipode/encoder/graph_model.hpp"
#include "antipode/encoder/hook.hpp"

namespace antipode::encoder {

struct Gate {
  static float forward(const Entry& entry) { return entry.product * entry.weight * entry.root; }
  static float slope_in_product(const Entry& entry, float slope) {
    return slope * entry.weight * entry.root;
  }
  static float slope_in_weight(const Entry& entry, float slope) { return slope * entry.product; }
};

// The model of Erdem and Orman's released code: E(l+1) = E(0) ⊙ (Â E(l)).
class EgoGcn : public GraphModel {
 public:
  static About about() {
    return {"ego_gcn", "LightGCN with each layer multiplied by layer 0",
            parameters({}, {.l2 = 0.003, .init_std = 0.03})};
  }
  explicit EgoGcn(const Setup& setup) : GraphModel(setup, {.hook = make_hook(Gate{})}) {}
};

}  // namespace antipode::encoder

ANTIPODE_EXPORT_MODEL(antipode::encoder::EgoGcn)
