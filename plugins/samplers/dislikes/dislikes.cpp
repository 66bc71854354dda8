#include "antipode/sampler.hpp"

namespace antipode {

// Some of a user's negatives are items that it is known to dislike, and the rest are a proposal's.
class DislikesSampler {
 public:
  static About about() {
    return {"dislikes",
            "A share of the negatives from the user's own dislikes",
            {Parameter::real("share", 0.02, "The chance that a negative is a dislike").within(0, 1),
             Parameter::sampler("proposal", "uniform", "The static sampler that draws the others")},
            {},
            {ANTIPODE_WITH_DISLIKES}};
  }

  explicit DislikesSampler(const Setup& setup)
      : setup_(setup),
        share_(setup.real("share")),
        proposal_(*setup.value("proposal", ANTIPODE_SAMPLER).proposal),
        stream_(setup.host().stream("dislikes")) {}

  void draw(const Batch& batch, const Negatives& negatives) const {
    const antipode_batch examples = batch.abi();
    throw_if(proposal_.draw(proposal_.context, &examples, negatives.items));
    setup_.host().parallel_ranges(batch.size(), 1024, [&](size_t begin, size_t end) {
      for (size_t n = begin; n < end; ++n) {
        const auto disliked = setup_.dislikes_of(batch.users[n]);
        if (disliked.empty()) continue;
        Random random = stream_.at(batch.position + n);
        for (Item& item : std::span(negatives.items + n * batch.negatives, batch.negatives)) {
          if (random.uniform() < share_) item = disliked[random.below(disliked.size())];
        }
      }
    });
  }

 private:
  Setup setup_;
  double share_;
  antipode_proposal proposal_;
  Stream stream_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::DislikesSampler)
