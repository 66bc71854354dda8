#pragma once

#include <cstdint>
#include <vector>

#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/parameter.hpp"
#include "antipode/setup.hpp"

namespace antipode::gcn {

inline constexpr uint32_t most_layers = 16;

enum class Propagation { plain, gated };
enum class Loss { bpr, softmax };

inline std::vector<Parameter> parameters() {
  return {
      Parameter::integer("dim", 64, "Length of an embedding").within(1, 4096),
      Parameter::integer("layers", 3, "Propagation steps; 0 is matrix factorisation")
          .within(0, most_layers),
      Parameter::real("learning_rate", 0.001, "Adam's step size").above(0, 1000),
      Parameter::real("l2", 1e-4, "Penalty on the batch's layer-0 embeddings").within(0, 1000),
      Parameter::real("init_std", 0.1, "Standard deviation of the first weights").above(0, 1000),
      Parameter::choice("loss", {"bpr", "softmax"}, "Pairwise, or a softmax over cosines"),
      Parameter::real("temperature", 0.1, "Divides the softmax loss's cosines").within(0.001, 1000),
      Parameter::choice("precision", {"full", "mixed"},
                        "mixed keeps propagated layers in 16 bits; sums and weights stay in 32")};
}

struct Settings {
  Settings(const Setup& setup, Propagation propagation)
      : dim(setup.integer<uint32_t>("dim")),
        layers(setup.integer<uint32_t>("layers")),
        learning_rate(setup.real("learning_rate")),
        l2(setup.real<float>("l2")),
        init_std(setup.real("init_std")),
        loss(setup.text("loss") == "bpr" ? Loss::bpr : Loss::softmax),
        temperature(setup.real<float>("temperature")),
        // Up to a cache line of columns, halving them would save nothing.
        mixed(setup.text("precision") == "mixed" && dim > kernels::line_floats),
        gated(propagation == Propagation::gated) {}

  uint32_t dim;
  uint32_t layers;
  double learning_rate;
  float l2;
  double init_std;
  Loss loss;
  float temperature;
  bool mixed;
  bool gated;
};

}  // namespace antipode::gcn
