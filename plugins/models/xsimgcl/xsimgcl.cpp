#include "antipode/encoder/contrast.hpp"
#include "antipode/encoder/graph_model.hpp"
#include "antipode/encoder/noise.hpp"

namespace antipode::encoder {

// Yu et al. 2024: one noisy pass gives the loss, and a contrast of its mean with its layer 1.
class XSimGcl : public GraphModel {
 public:
  static About about() {
    return {"xsimgcl", "LightGCN with noise, and a contrast between two of its layers",
            parameters({Parameter::real("noise", 0.2, "Length of the noise in each layer")
                            .within(0, 1000)
                            .usually_logarithmic(0.02, 0.5),
                        Contrast::weight(0.05), Contrast::temperature(0.15)},
                       {.least_layers = 1, .init_std = 0.0075})};
  }

  explicit XSimGcl(const Setup& setup)
      : GraphModel(setup, noisy_propagation(setup.host(), setup.real("noise"))), contrast_(setup) {}

  void begin_step(const Batch& /*batch*/) { use_view(1); }

  double loss(const Batch& batch, const Negatives& negatives) {
    const double ranking = GraphModel::loss(batch, negatives);
    const std::vector<Node>& nodes = contrast_.nodes_of(batch);
    Matrix mean = rows_of(final_layer, nodes);
    Matrix first = rows_of(1, nodes);
    const double contrast = contrast_.loss(mean, first);
    add_slopes(final_layer, nodes, mean);
    add_slopes(1, nodes, first);
    return ranking + contrast;
  }

 private:
  Contrast contrast_;
};

}  // namespace antipode::encoder

ANTIPODE_EXPORT_MODEL(antipode::encoder::XSimGcl)
