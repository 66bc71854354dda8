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
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::UniformSampler)
