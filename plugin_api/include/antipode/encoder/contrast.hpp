#pragma once

#include <vector>

#include "antipode/batch.hpp"
#include "antipode/kernels/product_loss.hpp"
#include "antipode/parameter.hpp"
#include "antipode/setup.hpp"

namespace antipode::encoder {

// InfoNCE between two views of a batch's distinct users and, apart, of its distinct positives: the
// mean of -log softmax(cosines / temperature) at a node's own other view.
class Contrast {
 public:
  static Parameter weight(double initial);
  static Parameter temperature(double initial);

  explicit Contrast(const Setup& setup);

  // The users, then the items.
  const std::vector<Node>& nodes_of(const Batch& batch);
  // Takes a row for each of those nodes, and replaces the rows by the gradient.
  double loss(Matrix& first, Matrix& second);

 private:
  double loss_of_side(Eigen::Ref<Matrix> first, Eigen::Ref<Matrix> second);

  Host host_;
  Graph graph_;
  float weight_;
  float temperature_;
  kernels::ProductLoss products_;
  std::vector<Node> nodes_;
};

}  // namespace antipode::encoder
