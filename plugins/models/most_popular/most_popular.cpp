#include "antipode/model.hpp"

namespace antipode {

// An item's score is its degree: an embedding of one dimension, with 1 for every user.
class MostPopular {
 public:
  static About about() { return {"most_popular", "Items by their number of users, for everybody"}; }

  explicit MostPopular(const Setup& setup) : graph_(setup.graph()) {}

  static Shape shape() { return {1, 0}; }

  void gather(int32_t /*layer*/, std::span<const Node> nodes, MatrixMap rows) const {
    std::ranges::transform(nodes, rows.data(), [&](Node node) {
      return node < graph_.users() ? 1 : static_cast<float>(graph_.degree(node));
    });
  }

 private:
  Graph graph_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::MostPopular)
