#include "antipode/proposal.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

// Some of a user's negatives are items that it is known to dislike, and the rest are a proposal's.
class DislikesSampler {
 public:
  static About about() {
    return {"dislikes",
            "A share of the negatives from the user's own dislikes",
            {Parameter::real("share", 0.02, "The chance that a negative is a dislike")
                 .within(0, 1)
                 .usually_logarithmic(0.005, 0.3),
             Parameter::sampler("proposal", "uniform", "The static sampler that draws the others")},
            {},
            {ANTIPODE_WITH_DISLIKES}};
  }

  explicit DislikesSampler(const Setup& setup)
      : setup_(setup),
        share_(setup.real("share")),
        proposal_(setup, "proposal"),
        stream_(setup.host().stream("dislikes")) {}

  void draw(const Batch& batch, const Negatives& negatives) const {
    proposal_.draw(batch, batch.negatives, negatives.items);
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

  void log_probabilities(std::span<const User> users, std::span<const Item> items,
                         MatrixMap logs) const {
    logs = proposal_.log_probabilities(users, items);
    const auto width = static_cast<size_t>(logs.cols());
    setup_.host().parallel_ranges(users.size(), 256, [&](size_t begin, size_t end) {
      for (size_t n = begin; n < end; ++n) {
        const auto disliked = setup_.dislikes_of(users[n]);
        if (disliked.empty()) continue;
        const double each = share_ / static_cast<double>(disliked.size());
        for (size_t k = 0; k < width; ++k) {
          const double own = sorted_contains(disliked, items[n * width + k]) ? each : 0;
          logs(n, k) = static_cast<float>(std::log(own + (1 - share_) * std::exp(logs(n, k))));
        }
      }
    });
  }

 private:
  Setup setup_;
  double share_;
  Proposal proposal_;
  Stream stream_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::DislikesSampler)
