#pragma once

#include <cstdint>
#include <vector>

#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/parameter.hpp"
#include "antipode/setup.hpp"

namespace antipode::encoder {

inline constexpr uint32_t most_layers = 16;

// What a model may choose about the parameters that all have.
struct Defaults {
  int64_t least_layers = 0;
  double l2 = 1e-4;
  double init_std = 0.1;
};

// Those of every model on the encoder, and then the model's own.
inline std::vector<Parameter> parameters(const std::vector<Parameter>& own = {},
                                         Defaults defaults = {}) {
  std::vector<Parameter> all{
      Parameter::integer("dim", 64, "Length of an embedding").within(1, 4096),
      Parameter::integer("layers", 3, "Propagation steps")
          .within(static_cast<double>(defaults.least_layers), most_layers)
          .usually(1, 4),
      Parameter::real("learning_rate", 0.001, "Adam's step size")
          .above(0, 1000)
          .usually_logarithmic(3e-4, 0.02),
      Parameter::real("l2", defaults.l2, "Penalty on the batch's layer-0 embeddings")
          .within(0, 1000)
          .usually_logarithmic(1e-6, 0.03),
      Parameter::real("init_std", defaults.init_std, "Standard deviation of the first weights")
          .above(0, 1000),
      Parameter::loss("bpr"),
      Parameter::choice("precision", {"full", "mixed"},
                        "mixed keeps propagated layers in 16 bits; sums and weights stay in 32"),
      Parameter::choice(
          "ranking", {"dot", "cosine", "auto"},
          "What a score is; auto takes cosines unless the negatives follow popularity")
          .added()};
  all.insert(all.end(), own.begin(), own.end());
  return all;
}

struct Settings {
  explicit Settings(const Setup& setup)
      : dim(setup.integer<uint32_t>("dim")),
        layers(setup.integer<uint32_t>("layers")),
        learning_rate(setup.real("learning_rate")),
        l2(setup.real<float>("l2")),
        init_std(setup.real("init_std")),
        // Up to a cache line of columns, halving them would save nothing.
        mixed(setup.text("precision") == "mixed" && dim > kernels::line_floats) {}

  uint32_t dim;
  uint32_t layers;
  double learning_rate;
  float l2;
  double init_std;
  bool mixed;
};

}  // namespace antipode::encoder
