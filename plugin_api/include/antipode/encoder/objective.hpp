#pragma once

#include <array>
#include <span>
#include <vector>

#include "antipode/batch.hpp"
#include "antipode/encoder/encoder.hpp"
#include "antipode/kernels/product_loss.hpp"
#include "antipode/loss_view.hpp"

namespace antipode::encoder {

using kernels::DenseRows;

// A batch's loss with its L2 term, and that loss's gradient with respect to the embeddings.
class Objective {
 public:
  Objective(const Setup& setup, Encoder& encoder, StepGradient& gradient)
      : host_(setup.host()),
        graph_(setup.graph()),
        loss_(setup),
        encoder_(encoder),
        gradient_(gradient),
        products_(host_) {}

  double evaluate(const Batch& batch, const Negatives& negatives);

 private:
  // For each form of negatives. The first is in objective.cpp, the others in dense_objective.cpp.
  double against_items(const Negatives& negatives);
  double against_dense(const Batch& batch, const Negatives& negatives);
  double against_vectors(const Negatives& negatives, DenseRows& users, float* positive_scores);
  double against_shared(const Batch& batch, const Negatives& negatives, DenseRows& users,
                        float* positive_scores);
  double of_embeddings();

  // The loss plugin, on the examples from `first` on.
  double apply_loss(size_t first, size_t count, size_t width, float* positives, float* negatives,
                    const float* weights) const;
  // The same where each example has negatives of its own, from which it takes the weights.
  double apply_loss(size_t first, size_t count, const Negatives& drawn, float* positives,
                    float* negatives) const;
  bool skips(size_t example) const {
    return example_weights_ != nullptr && example_weights_[example] == 0;
  }

  void take_dot_products();
  void scale_by_lengths(size_t begin, size_t end);
  void add_radial_terms();
  // Adds rows to the L2 term, each `count` times an example's.
  void penalise(std::span<const Row> rows, float count);
  // The same for `width` rows of each example that is not skipped.
  void penalise_examples(std::span<const Row> rows, size_t width);
  DenseRows dense_rows(const std::vector<Row>& rows) const;
  void record(std::vector<Row> rows, DenseRows& dense);

  const Settings& settings() const { return encoder_.tensors().settings; }
  bool uses_cosines() const { return loss_.takes_cosines(); }

  Host host_;
  Graph graph_;
  LossView loss_;
  Encoder& encoder_;
  StepGradient& gradient_;
  kernels::ProductLoss products_;
  const float* example_weights_ = nullptr;
  uint32_t asked_ = 0;
  float share_ = 0;  // of one example in the batch's mean
  std::vector<Row> users_;
  std::vector<Row> positives_;
  std::vector<Row> negatives_;
  std::vector<Row> penalised_;
  std::vector<float> penalties_;
  std::array<std::vector<float>, 2> dots_;  // for cosines: as StepGradient::pairs
  const float* inverse_lengths_ = nullptr;  // for cosines: by row
};

}  // namespace antipode::encoder
