#include <algorithm>
#include <numeric>

#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

// Dynamic negative sampling (Zhang et al. 2013), with the `top` of Shi et al. 2023.
class DynamicSampler {
 public:
  static About about() {
    return {"dns",
            "The candidate that the model scores highest",
            Candidates::parameters(
                {Parameter::integer("top", 1, "Pick evenly among this many of the best")
                     .within(1, 4096)
                     .usually_logarithmic(1, 8)}),
            {ANTIPODE_SCORE}};
  }

  explicit DynamicSampler(const Setup& setup)
      : host_(setup.host()),
        candidates_(setup),
        top_(std::min(setup.integer<uint32_t>("top"), candidates_.count())),
        stream_(host_.stream("top")) {}

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    const Matrix scores = candidates_.scores();
    host_.parallel_ranges(scores.rows(), 512, [&](size_t begin, size_t end) {
      for (size_t row = begin; row < end; ++row) {
        const size_t chosen =
            top_ == 1
                ? place_of_greatest(scores.row(row))
                : place_of_rank(&scores(row, 0),
                                stream_.at(batch.position * batch.negatives + row).below(top_));
        negatives.items[row] = candidates_.item(row, chosen);
      }
    });
  }

 private:
  size_t place_of_rank(const float* scores, uint32_t rank) const {
    std::vector<uint32_t> places(candidates_.count());
    std::iota(places.begin(), places.end(), 0);
    std::ranges::partial_sort(places, places.begin() + rank + 1, {},
                              [&](uint32_t place) { return std::pair(-scores[place], place); });
    return places[rank];
  }

  Host host_;
  Candidates candidates_;
  uint32_t top_;
  Stream stream_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::DynamicSampler)
