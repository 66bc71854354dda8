#include "antipode/model.hpp"

namespace antipode {

struct VastModel {
  static About about() { return {.name = "vast", .help = "For tests", .gram_entry_bytes = 1e12}; }
  explicit VastModel(const Setup& /*setup*/) {}
  static void score_all(std::span<const User> /*users*/, float* /*scores*/) {
    throw Error("it ran");
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::VastModel)
