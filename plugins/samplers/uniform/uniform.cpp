#include "antipode/sampler.hpp"

namespace antipode {

// Random negative sampling (Rendle et al. 2009).
class UniformSampler : public StaticSampler {
 public:
  using StaticSampler::StaticSampler;

  static About about() { return {"uniform", "Every item that the user lacks is equally likely"}; }

  Item pick(User user, Random& random) const override {
    return graph().uniform_candidate(user, random);
  }

  void pick_all(User user, Random& random, std::span<Item> items) const override {
    const uint32_t candidates = graph().candidates(user);
    for (uint32_t& rank : items) rank = random.below(candidates);
    graph().to_candidates(user, items);
  }

  void log_probabilities(std::span<const User> users, std::span<const Item> /*items*/,
                         MatrixMap logs) const {
    for (size_t n = 0; n < users.size(); ++n)
      logs.row(n).setConstant(static_cast<float>(-std::log(graph().candidates(users[n]))));
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::UniformSampler)
