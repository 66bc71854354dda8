#pragma once

#include <span>
#include <vector>

#include "antipode/host.hpp"
#include "plugins/samplers/dens/layer.hpp"

namespace antipode::dens {

// The loss that teaches the maps to part what is relevant from what is not. With all vectors
// averaged over the layers, and b(x, y) = log(1 + Σ_j exp(e_u·y - e_u·x)), it is the batch's mean
// of
//
//   gamma / 4 * (b(r_i, z_i) + b(z_j, r_j) + b(r_i, r_j) + b(z_j, z_i)).
class FactorLoss {
 public:
  // For the matrices of a Layer with the same names.
  struct Gradient {
    Matrix users;
    Matrix positives;
    Matrix negatives;
    // Of the values that the sigmoids take.
    Matrix positive_logits;
    Matrix negative_logits;
    Matrix relevant_outputs;  // the sum of those of an example's negatives
  };

  FactorLoss(const Host& host, const Maps& maps, std::span<const Layer> layers, float gamma)
      : host_(host), maps_(maps), layers_(layers), gamma_(gamma), gradients_(layers.size()) {}

  double evaluate();

  // After evaluate().
  const Gradient& of_layer(size_t layer) const { return gradients_[layer]; }
  std::vector<Matrix> of_maps() const;

 private:
  struct Factors;
  struct Block;

  double score(Block& block) const;
  void pass_back(const Block& block, const Layer& layer, Gradient& gradient) const;

  Host host_;
  const Maps& maps_;
  std::span<const Layer> layers_;
  float gamma_;
  std::vector<Gradient> gradients_;
};

}  // namespace antipode::dens
