#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "antipode/bytes.hpp"
#include "antipode/model_view.hpp"

namespace antipode {

// The scores at the ends of the last five epochs. It keeps the final embeddings, which give any
// pair's scores from memory that grows with users + items, not with their product.
class ScoreHistory {
 public:
  static constexpr size_t length = 5;
  using Scores = Eigen::Array<float, length, 1>;

  explicit ScoreHistory(const Setup& setup)
      : model_(setup),
        graph_(setup.graph()),
        dim_(model_.shape().dim),
        embeddings_(Matrix::Zero(graph_.nodes(), length * dim_)) {}

  // Before each step.
  void observe(uint32_t epoch) {
    if (std::exchange(epoch_, epoch) == epoch) return;
    std::vector<Node> nodes(graph_.nodes());
    std::iota(nodes.begin(), nodes.end(), 0);
    embeddings_.middleCols(recorded_++ % length * dim_, dim_) = model_.gather(nodes);
  }

  // In an order that is the same for all pairs.
  Scores scores(User user, Item item) const {
    Scores scores;
    for (size_t slot = 0; slot < length; ++slot) {
      scores(slot) = embeddings_.row(user)
                         .segment(slot * dim_, dim_)
                         .dot(embeddings_.row(graph_.node_of(item)).segment(slot * dim_, dim_));
    }
    return scores;
  }

  // The standard deviation of values that follow from scores(), over the epochs that have ended.
  float deviation(const Scores& values) const {
    if (recorded_ == 0) return 0;
    const auto known = values.head(std::min<size_t>(recorded_, length));
    return std::sqrt((known - known.mean()).square().mean());
  }

  void save(const Writer& writer) const {
    writer.write(epoch_);
    writer.write(recorded_);
    writer.write_all(values_of(embeddings_));
  }
  void load(const Reader& reader) {
    epoch_ = reader.read<uint32_t>();
    recorded_ = reader.read<uint32_t>();
    reader.read_all(values_of(embeddings_));
  }

 private:
  ModelView model_;
  Graph graph_;
  size_t dim_;
  uint32_t epoch_ = 0;
  uint32_t recorded_ = 0;
  Matrix embeddings_;  // a row for each node, with a ring of `length` embeddings
};

}  // namespace antipode
