#include <vector>

#include "antipode/model.hpp"

namespace antipode {

// Counts each item's positives, with the one fault that its setting names.
class FaultyModel {
 public:
  static About about() {
    return {"faulty_model",
            "For tests",
            {Parameter::choice("fault", {"none", "sign", "threads", "state"}, "Which")}};
  }

  explicit FaultyModel(const Setup& setup)
      : fault_(setup.text("fault")),
        counts_(setup.graph().items(),
                fault_ == "threads" ? static_cast<float>(setup.host().threads()) : 0) {}

  double loss(const Batch& batch, const Negatives& /*negatives*/) {
    for (const Item item : batch.positives) counts_[item] += fault_ == "sign" ? -1 : 1;
    return 0;
  }
  static void update() {}
  void score_all(std::span<const User> users, float* scores) const {
    for (size_t n = 0; n < users.size(); ++n) scores = std::ranges::copy(counts_, scores).out;
  }

  void save(Scope /*scope*/, const Writer& writer) const { writer.write_all(counts_); }
  void load(Scope /*scope*/, const Reader& reader) {
    reader.read_all(counts_);
    if (fault_ == "state") counts_[0] = 0;
  }

 private:
  std::string fault_;
  std::vector<float> counts_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::FaultyModel)
