#pragma once

#include <vector>

#include "antipode/candidates.hpp"
#include "antipode/sampler.hpp"

namespace antipode {

// The base of a sampler that builds each negative layer by layer (Huang et al. 2021). In a layer,
// the candidate whose vector h has the greatest product with the user's final embedding is mixed
// with the positive's vector p, as p + w ⊙ (h - p). The negative is the mean over the layers.
class LayerMixer {
 public:
  static std::vector<const char*> needs() {
    return {ANTIPODE_SCORE, ANTIPODE_EMBEDDINGS, ANTIPODE_VECTOR_NEGATIVES};
  }

  explicit LayerMixer(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        model_(setup),
        candidates_(setup),
        layers_(model_.shape().layers + 1) {}
  virtual ~LayerMixer() = default;

  static Layout layout(const Batch& batch) { return {ANTIPODE_FORM_VECTORS, batch.negatives}; }

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    user_nodes_.clear();
    positive_nodes_.clear();
    for (size_t n = 0; n < batch.size(); ++n) {
      user_nodes_.insert(user_nodes_.end(), batch.negatives, batch.users[n]);
      positive_nodes_.insert(positive_nodes_.end(), batch.negatives,
                             graph_.node_of(batch.positives[n]));
    }
    users_ = model_.gather(user_nodes_);
    MatrixMap vectors = map_rows(negatives.vectors, users_.rows(), users_.cols());
    vectors.setZero();
    for (int32_t index = 0; index < static_cast<int32_t>(layers_.size()); ++index) {
      Layer& layer = layers_[index];
      const Matrix scores = candidates_.scores(index);
      layer.hard_nodes.resize(user_nodes_.size());
      for_rows([&](size_t first, size_t count) {
        for (size_t row = first; row < first + count; ++row) {
          layer.hard_nodes[row] =
              graph_.node_of(candidates_.item(row, place_of_greatest(scores.row(row))));
        }
      });
      Matrix mixed = model_.gather(positive_nodes_, index);
      layer.gaps = model_.gather(layer.hard_nodes, index);
      layer.shares.resizeLike(mixed);
      for_rows([&](size_t first, size_t count) {
        const auto part = [&](Matrix& all) { return map_rows(&all(first, 0), count, all.cols()); };
        part(layer.gaps) -= part(mixed);
        choose_shares(
            {batch.position * batch.negatives + first, index, part(users_), part(layer.gaps)},
            part(layer.shares));
        part(mixed) += part(layer.shares).cwiseProduct(part(layer.gaps));
        vectors.middleRows(first, count) += part(mixed) / static_cast<float>(layers_.size());
      });
      if (index == 0) map_rows(negatives.base_vectors, mixed.rows(), mixed.cols()) = mixed;
    }
  }

  void backward(const Batch& /*batch*/, const Negatives& gradient) {
    const MatrixMap of_vectors = map_rows(gradient.vectors, users_.rows(), users_.cols());
    const MatrixMap of_bases = map_rows(gradient.base_vectors, users_.rows(), users_.cols());
    Matrix of_users = Matrix::Zero(users_.rows(), users_.cols());
    Matrix of_positives(users_.rows(), users_.cols());
    Matrix of_hard(users_.rows(), users_.cols());
    for (int32_t index = 0; index < static_cast<int32_t>(layers_.size()); ++index) {
      const Layer& layer = layers_[index];
      for_rows([&](size_t first, size_t count) {
        const auto part = [&](auto& all) { return all.middleRows(first, count).array(); };
        Matrix of_mixed = part(of_vectors) / static_cast<float>(layers_.size());
        if (index == 0) of_mixed.array() += part(of_bases);
        part(of_hard) = of_mixed.array() * part(layer.shares);
        if (shares_are_gates()) {
          const Matrix of_gates = part(of_hard) * (1 - part(layer.shares)) * part(layer.gaps);
          part(of_hard) += of_gates.array() * part(users_);
          part(of_users) += of_gates.array() * part(layer.gaps);
        }
        part(of_positives) = of_mixed.array() - part(of_hard);
      });
      model_.add_gradient(layer.hard_nodes, of_hard, index);
      model_.add_gradient(positive_nodes_, of_positives, index);
    }
    if (shares_are_gates()) model_.add_gradient(user_nodes_, of_users, final_layer);
  }

 protected:
  // Some negatives, a row each.
  struct Mix {
    uint64_t position;  // of the first, among all of the run's negatives
    int32_t layer;
    MatrixMap users;  // final embeddings
    MatrixMap gaps;   // h - p
  };

  // Fills in w. Several threads call this at once.
  virtual void choose_shares(const Mix& mix, MatrixMap shares) const = 0;
  // Whether w = sigmoid(user ⊙ (h - p) + a constant), with a gradient. If not, w is held constant.
  virtual bool shares_are_gates() const { return false; }

 private:
  struct Layer {
    std::vector<Node> hard_nodes;
    Matrix gaps;
    Matrix shares;
  };

  template <class Task>
  void for_rows(Task task) const {
    host_.parallel_ranges(user_nodes_.size(), 128,
                          [&](size_t begin, size_t end) { task(begin, end - begin); });
  }

  Host host_;
  Graph graph_;
  ModelView model_;
  Candidates candidates_;
  std::vector<Layer> layers_;
  std::vector<Node> user_nodes_;
  std::vector<Node> positive_nodes_;
  Matrix users_;
};

}  // namespace antipode
