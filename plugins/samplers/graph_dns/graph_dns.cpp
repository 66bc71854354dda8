#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"
#include "plugins/samplers/graph_dns/suspects.hpp"

namespace antipode {

// Dynamic negative sampling that spares what the graph recommends. It goes for the items that the
// model scores highly and the user's neighbourhood does not support.
class GraphDns {
 public:
  static About about() {
    // The first two decide the suspects, and are their key in the cache.
    std::vector<Parameter> parameters{
        Parameter::integer("suspects", 100, "Likely positives to discount, for each user")
            .within(1, 4096)
            .usually_logarithmic(25, 400),
        Parameter::real("ridge", 0.05, "The graph filter's penalty, over its greatest eigenvalue")
            .within(0.001, 1000)
            .usually_logarithmic(0.01, 0.5),
        Parameter::real("discount", 6, "What a typical one of the ten likeliest loses in score")
            .within(0, 1e6)
            .usually(1, 12)};
    for (Parameter& shared : Candidates::parameters()) parameters.push_back(std::move(shared));
    return {"graph_dns",
            "The best-scored candidate, after a discount for likely positives",
            parameters,
            {ANTIPODE_SCORE}};
  }

  explicit GraphDns(const Setup& setup)
      : host_(setup.host()),
        candidates_(setup),
        suspects_(setup, setup.integer<uint32_t>("suspects"), setup.real("ridge"),
                  setup.fingerprint(2)),
        discount_(setup.real<float>("discount")) {}

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    Matrix scores = candidates_.scores();
    host_.parallel_ranges(scores.rows(), 256, [&](size_t begin, size_t end) {
      std::vector<size_t> discounted_in(candidates_.count(), end);
      for (size_t row = begin; row < end; ++row) {
        // A discount only lowers a score, so just the leaders need looking up.
        size_t best = place_of_greatest(scores.row(row));
        while (std::exchange(discounted_in[best], row) != row) {
          const float suspicion =
              suspects_.suspicion(batch.users[row / batch.negatives], candidates_.item(row, best));
          if (suspicion == 0) break;
          scores(row, best) -= discount_ * suspicion;
          best = place_of_greatest(scores.row(row));
        }
        negatives.items[row] = candidates_.item(row, best);
      }
    });
  }

 private:
  Host host_;
  Candidates candidates_;
  Suspects suspects_;
  float discount_;
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::GraphDns)
