#include "plugins/models/gcn/gcn_model.hpp"

namespace antipode::gcn {

// The model of Erdem and Orman's released code: E(l+1) = E(0) ⊙ (Â E(l)).
class EgoGcn : public GcnModel {
 public:
  static About about() {
    return {"ego_gcn", "LightGCN with each layer multiplied by layer 0", parameters()};
  }
  explicit EgoGcn(const Setup& setup) : GcnModel(setup, Propagation::gated) {}
};

}  // namespace antipode::gcn

ANTIPODE_EXPORT_MODEL(antipode::gcn::EgoGcn)
