#include "antipode/encoder/contrast.hpp"
#include "antipode/encoder/graph_model.hpp"
#include "antipode/encoder/noise.hpp"

namespace antipode::encoder {

// Yu et al. 2022: the loss on a clean pass, and a contrast between two noisy ones. The noise has no
// gradient, so one backward pass serves all three.
class SimGcl : public GraphModel {
 public:
  static About about() {
    return {"simgcl", "LightGCN with a contrast between two noisy passes",
            parameters({Parameter::real("noise", 0.1, "Length of the noise in each layer")
                            .within(0, 1000)
                            .usually_logarithmic(0.02, 0.5),
                        Contrast::weight(0.02), Contrast::temperature(0.2)},
                       {.least_layers = 1, .init_std = 0.0075})};
  }

  explicit SimGcl(const Setup& setup)
      : GraphModel(setup, noisy_propagation(setup.host(), setup.real("noise"))), contrast_(setup) {}

  void begin_step(const Batch& batch) {
    const std::vector<Node>& nodes = contrast_.nodes_of(batch);
    use_view(1);
    Matrix first = rows_of(final_layer, nodes);
    use_view(2);
    Matrix second = rows_of(final_layer, nodes);
    use_view(0);
    contrast_loss_ = contrast_.loss(first, second);
    add_slopes(final_layer, nodes, first + second);
  }

  double loss(const Batch& batch, const Negatives& negatives) {
    return GraphModel::loss(batch, negatives) + contrast_loss_;
  }

 private:
  Contrast contrast_;
  double contrast_loss_ = 0;
};

}  // namespace antipode::encoder

ANTIPODE_EXPORT_MODEL(antipode::encoder::SimGcl)
