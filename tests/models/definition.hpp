// The trained models and the losses, written out densely in double precision.
#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include "antipode/batch.hpp"
#include "host/data/dataset.hpp"
#include "host/plugins/plugin.hpp"

namespace antipode::test {

using Eigen::MatrixXd;

struct Case {
  std::string model;
  int64_t dim;
  int64_t layers;
  std::string loss;  // a plugin, or "joint" for that form of bpr
  uint32_t form;
  uint32_t width;
  std::string options = {};  // any of the words mixed, cosine, offsets and skips

  bool has(const char* option) const { return options.find(option) != std::string::npos; }
  host::Configured configured() const;
};

// Random examples and negatives.
struct Step {
  Step(const Graph& graph, const Case& chosen, size_t count, uint64_t seed);

  Batch batch() const { return {users, positives, 3}; }

  std::vector<User> users;
  std::vector<Item> positives;
  std::vector<Item> items;
  std::vector<float> weights;
  std::vector<float> offsets;
  std::vector<Item> own_items;  // two for each example, with their offsets
  std::vector<float> own_offsets;
  std::vector<antipode_item_offsets> example_offsets;
  std::vector<float> example_weights;
  Negatives negatives{};
};

class Definition {
 public:
  Definition(const host::Dataset& dataset, Case chosen);

  // Fixes the noise of this step, whose signs follow these weights.
  void draw_noise(const MatrixXd& weights, uint64_t step);
  double loss(const MatrixXd& weights, const Step& step) const;
  // Without noise: the layers that the ABI shows, then the final embedding.
  std::vector<MatrixXd> shown(const MatrixXd& weights) const;

 private:
  MatrixXd next_layer(const MatrixXd& below, const MatrixXd& weights, int64_t layer) const;
  std::vector<MatrixXd> layers(const MatrixXd& weights, size_t view) const;
  MatrixXd pooled(const std::vector<MatrixXd>& all) const;
  double contrast(const MatrixXd& first, const MatrixXd& second, const Step& step) const;
  double example_loss(const MatrixXd& embeddings, const MatrixXd& weights, const Step& step,
                      size_t n) const;

  Graph graph_;
  Case case_;
  MatrixXd normalised_;
  Eigen::VectorXd pooling_;
  std::vector<std::vector<MatrixXd>> noise_;  // by view and layer, both from 1
};

}  // namespace antipode::test
