#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <numeric>
#include <vector>

#include "antipode/network_sampler.hpp"
#include "plugins/samplers/diffusion/heat_kernel.hpp"

namespace antipode {

using kernels::line_floats;
using kernels::Row;

// The distance between the user's and the item's rows of the heat kernel H (Bertagnolli and De
// Domenico 2021), from |u - j|² = |u|² + |j|² - 2 u·j.
class Diffusion : public Measure {
 public:
  static About about() {
    return {"diffusion",
            "By the diffusion distance to the item",
            {Parameter::real("tau", 2, "The diffusion time")
                 .above(0, 50)
                 .usually_logarithmic(0.5, 10)}};
  }

  explicit Diffusion(const Setup& setup)
      : host_(setup.host()), graph_(setup.graph()), sorted_(graph_), tau_(setup.real("tau")) {}

  uint32_t block_users() const override { return 4 * line_floats; }
  uint64_t block_bytes() const override {
    return uint64_t{graph_.nodes()} * line_floats * sizeof(float) * 3;
  }

  void prepare() override {
    item_lengths_.resize(graph_.items());
    const size_t slabs = (graph_.items() + line_floats - 1) / line_floats;
    host_.share_out("diffusing from the items", slabs, block_bytes(), [&] {
      return [&, heat = HeatKernel(sorted_, tau_)](size_t slab) mutable {
        const auto start = std::chrono::steady_clock::now();
        const auto first = static_cast<Item>(slab * line_floats);
        const std::vector<Row> rows = slab_rows(graph_.node_of(first), graph_.nodes());
        heat.take_rows(rows);
        std::copy_n(heat.squared_lengths().begin(), rows.size(), &item_lengths_[first]);
        if (slab == 0) announce(std::chrono::steady_clock::now() - start);
      };
    });
  }

  void compute(UserRange users, const RowSink& sink) const override {
    HeatKernel heat(sorted_, tau_);
    const size_t items = graph_.items();
    const size_t stride = items | line_floats;  // no power of two, for the cache
    std::vector<float> distances(line_floats * stride);
    for (User first = users.begin; first < users.end; first += line_floats) {
      const std::vector<Row> rows = slab_rows(first, users.end);
      heat.take_rows(rows);
      const auto user_lengths = heat.squared_lengths();
      const float* products = heat.products_with_items();
      for (Item item = 0; item < items; ++item) {
        const float* product = products + sorted_.row_of_item(item) * line_floats;
        for (size_t n = 0; n < rows.size(); ++n) {
          const double squared = user_lengths[n] + item_lengths_[item] - 2.0 * product[n];
          distances[n * stride + item] = std::sqrt(std::max(static_cast<float>(squared), 0.0F));
        }
      }
      for (User n = 0; n < rows.size(); ++n) sink(first + n, {&distances[n * stride], items});
    }
  }

 private:
  std::vector<Row> slab_rows(Node first, Node end) const {
    std::vector<Row> rows;
    for (Node node = first; node < end && rows.size() < line_floats; ++node) {
      rows.push_back(sorted_.row_of(node));
    }
    return rows;
  }

  // An item costs one series, and a user two.
  void announce(std::chrono::duration<double> one_series) const {
    const size_t workers = host_.workers(block_bytes());
    const double series = (graph_.items() + 2.0 * graph_.users()) / line_floats;
    const double minutes = one_series.count() * series / static_cast<double>(workers) / 60;
    if (minutes < 1) return;
    host_.log(fmt::format("exact diffusion distances for {} users and {} items will take about {}",
                          graph_.users(), graph_.items(),
                          minutes < 90 ? fmt::format("{:.0f} min", minutes)
                                       : fmt::format("{:.1f} hours", minutes / 60)));
  }

  Host host_;
  Graph graph_;
  kernels::SortedGraph sorted_;
  double tau_;
  std::vector<double> item_lengths_;  // squared
};

}  // namespace antipode

ANTIPODE_EXPORT_MEASURE(antipode::Diffusion)
