// A model plugin is a class with `static About about()`, a constructor from Setup, and the members
// of the abilities that it wants. abi.h describes each.
//
//   TRAIN       double loss(const Batch&, const Negatives&);  void update();
//   EMBEDDINGS  Shape shape();  void gather(int32_t layer, span<const Node>, MatrixMap rows);
//   SCORE       void score(int32_t layer, span<const User>, span<const Item>, MatrixMap scores);
//   SCORE_ALL   void score_all(span<const User>, float* scores);
//   TOP_K       void top_k(span<const User>, span<Item> items, MatrixMap scores);
//               and, if only some instances can, bool offers_top_k() noexcept;
//   STATE       void save(Scope, const Writer&);  void load(Scope, const Reader&);
//   WEIGHTED_NEGATIVES  static constexpr bool takes_weighted_negatives = true;
//   SHARED_NEGATIVES    static constexpr bool takes_shared_negatives = true;
//   VECTOR_NEGATIVES    void add_gradient(int32_t layer, span<const Node>, ConstMatrixMap rows);
#pragma once

#include <span>

#include "antipode/batch.hpp"
#include "antipode/export.hpp"
#include "antipode/matrix.hpp"

namespace antipode {
namespace detail {

template <class T>
void add_training_abilities(Abilities& abilities) {
  if constexpr (requires { &T::loss; }) {
    static constexpr antipode_train table{
        sizeof table,
        [](void* instance, const antipode_batch* batch, const Negatives* negatives, double* loss) {
          return guarded([&] { *loss = self<T>(instance).loss(Batch::from(*batch), *negatives); });
        },
        [](void* instance) { return guarded([&] { self<T>(instance).update(); }); }};
    abilities.push_back({ANTIPODE_TRAIN, &table});
  }
  if constexpr (requires { requires T::takes_weighted_negatives; }) {
    abilities.push_back({ANTIPODE_WEIGHTED_NEGATIVES, nullptr});
  }
  if constexpr (requires { requires T::takes_shared_negatives; }) {
    abilities.push_back({ANTIPODE_SHARED_NEGATIVES, nullptr});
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
        }};
    abilities.push_back({ANTIPODE_EMBEDDINGS, &table});
  }
  if constexpr (requires { &T::score; }) {
    static constexpr antipode_score table{
        sizeof table, [](void* instance, int32_t layer, const User* users, uint64_t count,
                         const Item* items, uint32_t width, float* scores) {
          return guarded([&] {
            self<T>(instance).score(layer, {users, count}, {items, count * width},
                                    map_rows(scores, count, width));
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
