#include <cmath>

#include "antipode/model.hpp"

namespace antipode {

struct DivergingModel {
  static About about() { return {"diverging", "Its loss is not a number"}; }
  explicit DivergingModel(const Setup& /*setup*/) {}

  double loss(const Batch& /*batch*/, const Negatives& /*negatives*/) { return std::nan(""); }
  void update() {}
  void score_all(std::span<const User> /*users*/, float* /*scores*/) {}
  void save(Scope /*scope*/, const Writer& /*writer*/) {}
  void load(Scope /*scope*/, const Reader& /*reader*/) {}
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::DivergingModel)
