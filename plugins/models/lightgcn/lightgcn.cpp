#include "antipode/encoder/graph_model.hpp"

namespace antipode::encoder {

// He et al. 2020: E(l+1) = Â E(l).
class LightGcn : public GraphModel {
 public:
  static About about() {
    return {"lightgcn", "Embeddings averaged over layers of graph propagation", parameters()};
  }
  explicit LightGcn(const Setup& setup) : GraphModel(setup) {}
};

}  // namespace antipode::encoder

ANTIPODE_EXPORT_MODEL(antipode::encoder::LightGcn)
