#include "antipode/sampler.hpp"

using namespace antipode;

// An example to replace: the most popular of a few uniform candidates.
class MySampler : public StaticSampler {
 public:
  static About about() {
    return {"@NAME@",
            "The most popular of a few candidates",
            {Parameter::integer("tries", 2, "Candidates to compare").within(1, 100)}};
  }

  explicit MySampler(const Setup& setup) : StaticSampler(setup), tries_(setup.integer("tries")) {}

  // Returns an item that the user has no training pair with. Several threads call this at once, so
  // change no member here, and take all randomness from `random`.
  Item pick(User user, Random& random) const override {
    Item best = graph().uniform_candidate(user, random);
    for (int64_t tried = 1; tried < tries_; ++tried) {
      const Item item = graph().uniform_candidate(user, random);
      if (graph().users_of(item).size() > graph().users_of(best).size()) best = item;
    }
    return best;
  }

 private:
  int64_t tries_;
};

ANTIPODE_EXPORT_SAMPLER(MySampler)
