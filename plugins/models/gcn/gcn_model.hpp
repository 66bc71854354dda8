#pragma once

#include <span>
#include <vector>

#include "antipode/model.hpp"
#include "plugins/models/gcn/encoder.hpp"
#include "plugins/models/gcn/objective.hpp"

namespace antipode::gcn {

// The model abilities over an encoder and an objective.
class GcnModel {
 public:
  static constexpr bool takes_weighted_negatives = true;
  static constexpr bool takes_shared_negatives = true;

  GcnModel(const Setup& setup, Propagation propagation);

  double loss(const Batch& batch, const Negatives& negatives) {
    return objective_.evaluate(batch, negatives);
  }
  void add_gradient(int32_t layer, std::span<const Node> nodes, const ConstMatrixMap& rows);
  void update() { encoder_.descend(gradient_); }

  Shape shape() const;
  void gather(int32_t layer, std::span<const Node> nodes, MatrixMap rows);
  void score(int32_t layer, std::span<const User> users, std::span<const Item> items,
             MatrixMap scores);

  void save(Scope scope, const Writer& writer) const { encoder_.save(scope, writer); }
  void load(Scope scope, const Reader& reader) { encoder_.load(scope, reader); }

 private:
  // The rows of some nodes or items, wanted from the encoder. The numbers come from a sampler.
  std::vector<Row> wanted_rows(std::span<const uint32_t> numbers, Node first, uint32_t count);
  void want_layer(int32_t layer);

  Host host_;
  Graph graph_;
  Encoder encoder_;
  StepGradient gradient_;
  Objective objective_;
};

}  // namespace antipode::gcn
