#include <fstream>

#include "antipode/model.hpp"

namespace antipode {

// Prefers the items whose numbers are nearest the one in its file. It logs a word of one stream.
class ListedModel {
 public:
  static About about() {
    return {"listed", "For tests", {Parameter::file("list", "Holds a number")}};
  }

  explicit ListedModel(const Setup& setup) : items_(setup.graph().items()) {
    std::ifstream(setup.file("list")) >> favourite_;
    setup.host().log("model's word " + std::to_string(setup.host().stream("noise").at(0).word()));
  }

  double loss(const Batch& /*batch*/, const Negatives& /*negatives*/) { return 1; }
  void update() {}
  void save(Scope /*scope*/, const Writer& /*writer*/) {}
  void load(Scope /*scope*/, const Reader& /*reader*/) {}

  void score_all(std::span<const User> users, float* scores) const {
    for (size_t n = 0; n < users.size() * items_; ++n)
      scores[n] = -std::abs(static_cast<float>(n % items_) - favourite_);
  }

 private:
  uint32_t items_;
  float favourite_ = 0;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::ListedModel)
