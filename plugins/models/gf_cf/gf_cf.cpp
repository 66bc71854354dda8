#include "antipode/kernels/graph_filter.hpp"
#include "antipode/kernels/ideal_filter.hpp"
#include "antipode/kernels/item_spectrum.hpp"
#include "antipode/model.hpp"

namespace antipode {

// Shen et al. 2021: scores R (QᵀQ + weight Di^-1/2 V Vᵀ Di^1/2).
class GfCf {
 public:
  static About about() {
    return {"gf_cf",
            "A linear and an ideal low-pass filter on the graph; no training",
            {Parameter::integer("rank", 256, "Singular vectors in the ideal filter")
                 .within(1, 2048)
                 .usually_logarithmic(16, 512),
             Parameter::real("weight", 0.3, "The ideal filter's weight")
                 .within(0, 1000)
                 .usually(0, 1)}};
  }

  explicit GfCf(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        sorted_(graph_),
        linear_(kernels::GraphFilter::linear(graph_, sorted_)),
        ideal_(graph_, sorted_,
               kernels::item_spectrum(sorted_, setup.integer<size_t>("rank"), host_).vectors,
               setup.real<float>("weight"), 0.5) {}

  void score_all(std::span<const User> users, float* scores) const {
    const MatrixMap rows = map_rows(scores, users.size(), graph_.items());
    ideal_.score(users, rows, host_);
    linear_.add_scores(users, rows, host_);
  }

 private:
  Host host_;
  Graph graph_;
  kernels::SortedGraph sorted_;
  kernels::GraphFilter linear_;
  kernels::IdealFilter ideal_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::GfCf)
