#include "plugins/models/gcn/gcn_model.hpp"

namespace antipode::gcn {

// He et al. 2020: E(l+1) = Â E(l).
class LightGcn : public GcnModel {
 public:
  static About about() {
    return {"lightgcn", "Embeddings averaged over layers of graph propagation", parameters()};
  }
  explicit LightGcn(const Setup& setup) : GcnModel(setup, Propagation::plain) {}
};

}  // namespace antipode::gcn

ANTIPODE_EXPORT_MODEL(antipode::gcn::LightGcn)
