#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <vector>

#include "antipode/batch.hpp"
#include "plugins/models/gcn/encoder.hpp"

namespace antipode::gcn {

// A batch's loss with its L2 term, and that loss's gradient with respect to the embeddings.
class Objective {
 public:
  Objective(const Setup& setup, Encoder& encoder, StepGradient& gradient)
      : host_(setup.host()), graph_(setup.graph()), encoder_(encoder), gradient_(gradient) {}

  double evaluate(const Batch& batch, const Negatives& negatives);

 private:
  struct DenseRows;

  // For each form of negatives. The first is in objective.cpp, the others in dense_objective.cpp.
  double against_items(const Negatives& negatives);
  double against_dense(const Batch& batch, const Negatives& negatives);
  double against_vectors(const Negatives& negatives, DenseRows& users, float* positive_scores);
  double against_shared(const Batch& batch, std::span<const Item> items, DenseRows& users,
                        float* positive_scores);

  void take_dot_products();
  void scale_by_lengths(size_t begin, size_t end);
  void add_radial_terms();
  // Adds rows to the L2 term, each `count` times an example's.
  void penalise(std::span<const Row> rows, float count);
  DenseRows dense_rows(const std::vector<Row>& rows) const;
  void record(std::vector<Row> rows, DenseRows& dense);

  void for_ranges(size_t count, size_t grain,
                  const std::function<void(size_t, size_t)>& work) const;
  // The sum of part(begin, end) over ranges, in an order that no thread count changes.
  double sum_ranges(size_t count, size_t grain,
                    const std::function<double(size_t, size_t)>& part) const;

  const Settings& settings() const { return encoder_.tensors().settings; }
  bool uses_cosines() const { return settings().loss == Loss::softmax; }

  Host host_;
  Graph graph_;
  Encoder& encoder_;
  StepGradient& gradient_;
  float share_ = 0;  // of one example in the batch's mean
  std::vector<Row> users_;
  std::vector<Row> positives_;
  std::vector<Row> negatives_;
  std::vector<Row> penalised_;
  std::vector<float> penalties_;
  std::array<std::vector<float>, 2> dots_;  // for cosines: as StepGradient::pairs
  std::vector<float> inverse_lengths_;      // for cosines: by row
  std::vector<float> shared_scores_;
};

// As PyTorch's normalize does, it leaves a zero vector zero.
inline float inverse_length(float squared) { return 1 / std::max(std::sqrt(squared), 1e-12F); }

}  // namespace antipode::gcn
