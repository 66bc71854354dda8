#include "antipode/sampler.hpp"

namespace antipode {

// Logs the first user's times, and what comes of asking for dislikes.
class TimedSampler : public StaticSampler {
 public:
  static About about() { return {"timed", "For tests", {}, {}, {ANTIPODE_WITH_TIMES}}; }

  explicit TimedSampler(const Setup& setup) : StaticSampler(setup) {
    std::string line = "times";
    for (const double time : setup.times_of(0))
      line += " " + std::to_string(static_cast<int>(time));
    setup.host().log(line);
    if (const char* fault = guarded([&] { setup.dislikes_of(0); })) setup.host().log(fault);
  }

  Item pick(User user, Random& random) const override {
    return graph().uniform_candidate(user, random);
  }
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::TimedSampler)
