#include <optional>

#include "antipode/kernels/graph_filter.hpp"
#include "antipode/kernels/ideal_filter.hpp"
#include "antipode/kernels/item_spectrum.hpp"
#include "antipode/model.hpp"

namespace antipode {

// Kim et al. 2025: with x = r ⊙ d^-β, scores d^β ⊙ (Σ_k a_k T_k(I - 2 QᵀQ) x + weight V Vᵀ x).
class ChebyCf {
 public:
  static About about() {
    return {
        "cheby_cf",
        "A Chebyshev polynomial and an ideal low-pass filter on the graph; no training",
        {Parameter::integer("order", 8, "The polynomial's degree").within(1, 64).usually(4, 16),
         Parameter::real("flatness", 1.5, "Widens the plateau in the middle of the spectrum")
             .above(0, 100)
             .usually_logarithmic(1, 16),
         Parameter::real("degree_power", 0.3, "Favours popular items, by this power of degree")
             .within(0, 1)
             .usually(0.1, 0.5),
         Parameter::integer("rank", 256, "Singular vectors in the ideal filter")
             .within(1, 2048)
             .usually_logarithmic(32, 512),
         Parameter::real("weight", 0.1, "The ideal filter's weight; 0 saves finding the vectors")
             .within(0, 1000)
             .usually(0, 0.5)}};
  }

  explicit ChebyCf(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        sorted_(graph_),
        polynomial_(kernels::GraphFilter::chebyshev(
            graph_, sorted_,
            kernels::plateau_coefficients(setup.integer<size_t>("order"), setup.real("flatness")),
            setup.real("degree_power"))) {
    if (setup.real("weight") == 0) return;
    auto [vectors, values] = kernels::item_spectrum(sorted_, setup.integer<size_t>("rank"), host_);
    // Past Q's own rank, any vectors of its null space would do, and each would score otherwise.
    vectors.conservativeResize(Eigen::NoChange, (values.array() > 1e-5F).count());
    ideal_.emplace(graph_, sorted_, vectors, setup.real<float>("weight"),
                   setup.real("degree_power"));
  }

  void score_all(std::span<const User> users, float* scores) const {
    MatrixMap rows = map_rows(scores, users.size(), graph_.items());
    if (ideal_) {
      ideal_->score(users, rows, host_);
    } else {
      rows.setZero();
    }
    polynomial_.add_scores(users, rows, host_);
  }

 private:
  Host host_;
  Graph graph_;
  kernels::SortedGraph sorted_;
  kernels::GraphFilter polynomial_;
  std::optional<kernels::IdealFilter> ideal_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::ChebyCf)
