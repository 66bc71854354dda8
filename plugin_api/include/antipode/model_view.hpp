#pragma once

#include <span>
#include <string>

#include "antipode/graph.hpp"
#include "antipode/matrix.hpp"
#include "antipode/setup.hpp"

namespace antipode {

// A model's current state, as a sampler or the host sees it. Each call takes a whole batch, and is
// made outside `parallel_for`.
class ModelView {
 public:
  ModelView(void* model, const antipode_ability* abilities)
      : model_(model), abilities_(abilities) {}
  explicit ModelView(const Setup& setup)
      : ModelView(setup.abi().model, setup.abi().model_abilities) {}

  bool can(const char* ability) const { return find_ability(abilities_, ability) != nullptr; }

  Shape shape() const {
    Shape shape{};
    throw_if(table<antipode_embeddings>(ANTIPODE_EMBEDDINGS).shape(model_, &shape));
    return shape;
  }

  // Whether final embeddings have length 1, so that scores are cosines.
  bool normalises() const {
    const auto embeddings = table<antipode_embeddings>(ANTIPODE_EMBEDDINGS);
    return embeddings.normalises != nullptr && embeddings.normalises(model_) != 0;
  }

  // A row for each node.
  Matrix gather(std::span<const Node> nodes, int32_t layer = final_layer) const {
    Matrix rows(nodes.size(), shape().dim);
    throw_if(table<antipode_embeddings>(ANTIPODE_EMBEDDINGS)
                 .gather(model_, layer, nodes.data(), nodes.size(), rows.data()));
    return rows;
  }

  // A row for each user. `items` holds the same number of items for each, one user after another.
  Matrix score(std::span<const User> users, std::span<const Item> items,
               int32_t layer = final_layer) const {
    const auto width = static_cast<uint32_t>(users.empty() ? 0 : items.size() / users.size());
    Matrix scores(users.size(), width);
    throw_if(
        table<antipode_score>(ANTIPODE_SCORE)
            .score(model_, layer, users.data(), users.size(), items.data(), width, scores.data()));
    return scores;
  }

  void add_gradient(std::span<const Node> nodes, const Matrix& rows, int32_t layer) const {
    throw_if(table<antipode_vector_negatives>(ANTIPODE_VECTOR_NEGATIVES)
                 .add_gradient(model_, layer, nodes.data(), nodes.size(), rows.data()));
  }

 private:
  template <class Table>
  Table table(const char* name) const {
    const antipode_ability* ability = find_ability(abilities_, name);
    if (ability == nullptr) {
      throw Error(std::string("the model lacks '") + name + "', or it is missing from `needs`");
    }
    return whole(static_cast<const Table*>(ability->table));
  }

  void* model_;
  const antipode_ability* abilities_;
};

}  // namespace antipode
