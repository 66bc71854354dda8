// The base of a model on the encoder. Link Antipode::encoder, declare parameters(), and export the
// class with ANTIPODE_EXPORT_MODEL. It then has every ability, and takes every loss and sampler.
#pragma once

#include <span>
#include <vector>

#include "antipode/encoder/encoder.hpp"
#include "antipode/encoder/objective.hpp"
#include "antipode/encoder/ranking_rule.hpp"
#include "antipode/model.hpp"

namespace antipode::encoder {

class GraphModel {
 public:
  static constexpr bool takes_weighted_negatives = true;
  static constexpr bool takes_shared_negatives = true;
  static constexpr bool takes_offsets = true;
  static constexpr bool takes_example_weights = true;

  explicit GraphModel(const Setup& setup, const Propagation& propagation = {});

  double loss(const Batch& batch, const Negatives& negatives);
  void update();

  // These number only the layers that the final embedding pools, as abi.h asks.
  Shape shape() const;
  bool normalises() const noexcept { return ranking_.is_cosine(); }
  void gather(int32_t layer, std::span<const Node> nodes, MatrixMap rows);
  void score(int32_t layer, std::span<const User> users, std::span<const Item> items,
             MatrixMap scores);
  void add_gradient(int32_t layer, std::span<const Node> nodes, const ConstMatrixMap& rows);

  void save(Scope scope, const Writer& writer) const;
  void load(Scope scope, const Reader& reader);

 protected:
  // For a model's own terms. Here layer 0 is the weights, and FINAL is never normalised.
  Matrix rows_of(int32_t layer, std::span<const Node> nodes);
  void add_slopes(int32_t layer, std::span<const Node> nodes,
                  const Eigen::Ref<const Matrix>& slopes, float factor = 1);
  // What is read from now until the step's end. All views must have the same gradient.
  void use_view(uint32_t view) { view_ = view; }

 private:
  // One of the encoder's layers, and the factor with which it is shown.
  struct ShownLayer {
    int32_t layer;
    float factor;
  };

  ShownLayer shown(int32_t layer) const;
  // The rows of some nodes or items, wanted from the encoder. The numbers come from a sampler.
  std::vector<Row> wanted_rows(int32_t layer, std::span<const uint32_t> numbers, Node first,
                               uint32_t count);
  void copy_rows(ShownLayer source, bool normalise, std::span<const Node> nodes, MatrixMap rows);

  Host host_;
  Graph graph_;
  Encoder encoder_;
  StepGradient gradient_;
  Objective objective_;
  RankingRule ranking_;
  std::vector<ShownLayer> shown_;
  uint32_t view_ = 0;
};

}  // namespace antipode::encoder
