// A model plugin is a class with `static About about()`, a constructor from Setup, and the members
// of the abilities that it wants. abi.h describes each.
//
//   TRAIN       double loss(const Batch&, const Negatives&);  void update();
//               and, if training changes its embeddings, void begin_step(const Batch&);
//   EMBEDDINGS  Shape shape();  void gather(int32_t layer, span<const Node>, MatrixMap rows);
//               and, if FINAL may be scaled to length 1, bool normalises() noexcept;
//   SCORE       void score(int32_t layer, span<const User>, span<const Item>, MatrixMap scores);
//               A model with EMBEDDINGS has it in any case, and can write a faster one.
//   SCORE_ALL   void score_all(span<const User>, float* scores);
//   TOP_K       void top_k(span<const User>, span<Item> items, MatrixMap scores);
//               and, if only some instances can, bool offers_top_k() noexcept;
//   STATE       void save(Scope, const Writer&);  void load(Scope, const Reader&);
//   WEIGHTED_NEGATIVES  static constexpr bool takes_weighted_negatives = true;
//   SHARED_NEGATIVES    static constexpr bool takes_shared_negatives = true;
//   OFFSETS             static constexpr bool takes_offsets = true;
//   EXAMPLE_WEIGHTS     static constexpr bool takes_example_weights = true;
//   VECTOR_NEGATIVES    void add_gradient(int32_t layer, span<const Node>, ConstMatrixMap rows);
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "antipode/batch.hpp"
#include "antipode/export.hpp"
#include "antipode/matrix.hpp"

namespace antipode {
namespace detail {

template <class T>
constexpr decltype(antipode_train::begin_step) begin_step_of() {
  if constexpr (requires { &T::begin_step; }) {
    return [](void* instance, const antipode_batch* batch) {
      return guarded([&] { self<T>(instance).begin_step(Batch::from(*batch)); });
    };
  }
  return nullptr;
}

template <class T>
void add_training_abilities(Abilities& abilities) {
  if constexpr (requires { &T::loss; }) {
    static constexpr antipode_train table{
        sizeof table,
        [](void* instance, const antipode_batch* batch, const Negatives* negatives, double* loss) {
          return guarded(
              [&] { *loss = self<T>(instance).loss(Batch::from(*batch), whole(negatives)); });
        },
        [](void* instance) { return guarded([&] { self<T>(instance).update(); }); },
        begin_step_of<T>()};
    abilities.push_back({ANTIPODE_TRAIN, &table});
  }
  if constexpr (requires { requires T::takes_weighted_negatives; }) {
    abilities.push_back({ANTIPODE_WEIGHTED_NEGATIVES, nullptr});
  }
  if constexpr (requires { requires T::takes_shared_negatives; }) {
    abilities.push_back({ANTIPODE_SHARED_NEGATIVES, nullptr});
  }
  if constexpr (requires { requires T::takes_offsets; }) {
    abilities.push_back({ANTIPODE_OFFSETS, nullptr});
  }
  if constexpr (requires { requires T::takes_example_weights; }) {
    abilities.push_back({ANTIPODE_EXAMPLE_WEIGHTS, nullptr});
  }
  if constexpr (requires { &T::add_gradient; }) {
    static constexpr antipode_vector_negatives table{
        sizeof table,
        [](void* instance, int32_t layer, const Node* nodes, uint64_t count, const float* rows) {
          T& model = self<T>(instance);
          return guarded([&] {
            model.add_gradient(layer, {nodes, count}, map_rows(rows, count, model.shape().dim));
          });
        }};
    abilities.push_back({ANTIPODE_VECTOR_NEGATIVES, &table});
  }
}

template <class T>
void score_by_embeddings(T& model, const Graph& graph, int32_t layer, std::span<const User> users,
                         std::span<const Item> items, MatrixMap scores) {
  const auto width = static_cast<size_t>(scores.cols());
  if (std::ranges::any_of(users, [&](User user) { return user >= graph.users(); }) ||
      std::ranges::any_of(items, [&](Item item) { return item >= graph.items(); })) {
    throw Error("the model was asked to score a user or an item that it does not have");
  }
  const size_t wave = std::max<size_t>(1, 4096 / std::max<size_t>(1, width));
  const size_t dim = model.shape().dim;
  Matrix of_users;
  Matrix of_items;
  std::vector<Node> nodes;
  for (size_t first = 0; first < users.size(); first += wave) {
    const size_t count = std::min(wave, users.size() - first);
    nodes.clear();
    for (const Item item : items.subspan(first * width, count * width))
      nodes.push_back(graph.node_of(item));
    of_users.resize(count, dim);
    of_items.resize(nodes.size(), dim);
    model.gather(final_layer, users.subspan(first, count), map_rows(of_users.data(), count, dim));
    model.gather(layer, nodes, map_rows(of_items.data(), nodes.size(), dim));
    for (size_t n = 0; n < nodes.size(); ++n)
      scores(first + n / width, n % width) = of_users.row(n / width).dot(of_items.row(n));
  }
}

template <class T>
void add_scoring_abilities(Abilities& abilities) {
  if constexpr (requires { &T::gather; }) {
    static constexpr antipode_embeddings table{
        sizeof table,
        [](void* instance, Shape* shape) {
          return guarded([&] { *shape = self<T>(instance).shape(); });
        },
        [](void* instance, int32_t layer, const Node* nodes, uint64_t count, float* rows) {
          T& model = self<T>(instance);
          return guarded([&] {
            model.gather(layer, {nodes, count}, map_rows(rows, count, model.shape().dim));
          });
        },
        []([[maybe_unused]] void* instance) -> uint32_t {
          if constexpr (requires { &T::normalises; }) return self<T>(instance).normalises();
          return 0;
        }};
    abilities.push_back({ANTIPODE_EMBEDDINGS, &table});
  }
  if constexpr (
      requires { &T::score; } || requires { &T::gather; }) {
    static constexpr antipode_score table{
        sizeof table, [](void* instance, int32_t layer, const User* users, uint64_t count,
                         const Item* items, uint32_t width, float* scores) {
          T& model = self<T>(instance);
          const MatrixMap out = map_rows(scores, count, width);
          return guarded([&] {
            if constexpr (requires { &T::score; }) {
              model.score(layer, {users, count}, {items, count * width}, out);
            } else {
              score_by_embeddings(model, held<T>(instance).setup.graph(), layer, {users, count},
                                  {items, count * width}, out);
            }
          });
        }};
    abilities.push_back({ANTIPODE_SCORE, &table});
  }
  if constexpr (requires { &T::score_all; }) {
    static constexpr antipode_score_all table{
        sizeof table, [](void* instance, const User* users, uint64_t count, float* scores) {
          return guarded([&] { self<T>(instance).score_all({users, count}, scores); });
        }};
    abilities.push_back({ANTIPODE_SCORE_ALL, &table});
  }
  if constexpr (requires { &T::top_k; }) {
    static constexpr antipode_top_k table{
        sizeof table,
        [](void* instance, const User* users, uint64_t count, uint32_t k, Item* items,
           float* scores) {
          return guarded([&] {
            self<T>(instance).top_k({users, count}, {items, count * k}, map_rows(scores, count, k));
          });
        },
        []([[maybe_unused]] void* instance) -> uint32_t {
          if constexpr (requires { &T::offers_top_k; }) return self<T>(instance).offers_top_k();
          return 1;
        }};
    abilities.push_back({ANTIPODE_TOP_K, &table});
  }
}

}  // namespace detail

template <class T>
const antipode_plugin* describe_model() {
  detail::Abilities abilities;
  detail::add_training_abilities<T>(abilities);
  detail::add_scoring_abilities<T>(abilities);
  return detail::describe<T>(ANTIPODE_KIND_MODEL, abilities);
}

}  // namespace antipode

#define ANTIPODE_EXPORT_MODEL(Class) ANTIPODE_EXPORT(antipode::describe_model<Class>())
