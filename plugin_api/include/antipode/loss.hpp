// A loss plugin is a class with `static About about()`, a constructor from Setup, and a term over
// scores, a term over embeddings, or both. Each returns its value, and replaces its inputs by their
// slopes.
//
//   SCORE_LOSS      double loss(Example&) const;   for one example that has a negative, or
//                   double loss(const Scores&) const;   for several at once, with their `share`.
//                   Several threads call it at once.
//   EMBEDDING_LOSS  double embedding_loss(MatrixMap users, MatrixMap positives);
//   COSINES         static constexpr bool takes_cosines = true;
#pragma once

#include "antipode/export.hpp"
#include "antipode/matrix.hpp"
#include "antipode/scores.hpp"

namespace antipode {
namespace detail {

template <class T>
double loss_of_each(const T& loss, const Scores& scores) {
  double sum = 0;
  for (size_t n = 0; n < scores.count; ++n) {
    Example example = example_of(scores, n);
    if ((example.weights > 0).any()) {
      sum += loss.loss(example);
      example.positive *= scores.share;
      example.negatives *= scores.share;
    } else {
      example.positive = 0;
      example.negatives.setZero();
    }
  }
  return sum * scores.share;
}

}  // namespace detail

template <class T>
const antipode_plugin* describe_loss() {
  using detail::self;
  detail::Abilities abilities;
  if constexpr (requires { &T::loss; }) {
    static constexpr antipode_score_loss table{
        sizeof table, [](void* instance, const Scores* scores, double* value) {
          const T& loss = self<T>(instance);
          return guarded([&] {
            if constexpr (requires { loss.loss(*scores); }) {
              *value = loss.loss(whole(scores));
            } else {
              *value = detail::loss_of_each(loss, whole(scores));
            }
          });
        }};
    abilities.push_back({ANTIPODE_SCORE_LOSS, &table});
  }
  if constexpr (requires { &T::embedding_loss; }) {
    static constexpr antipode_embedding_loss table{
        sizeof table, [](void* instance, uint32_t count, uint32_t dim, float* users,
                         float* positives, double* value) {
          return guarded([&] {
            *value = self<T>(instance).embedding_loss(map_rows(users, count, dim),
                                                      map_rows(positives, count, dim));
          });
        }};
    abilities.push_back({ANTIPODE_EMBEDDING_LOSS, &table});
  }
  if constexpr (requires { requires T::takes_cosines; }) {
    abilities.push_back({ANTIPODE_COSINES, nullptr});
  }
  return detail::describe<T>(ANTIPODE_KIND_LOSS, abilities);
}

}  // namespace antipode

#define ANTIPODE_EXPORT_LOSS(Class) ANTIPODE_EXPORT(antipode::describe_loss<Class>())
