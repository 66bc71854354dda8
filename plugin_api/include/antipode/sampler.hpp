// A sampler plugin is a class with `static About about()`, a constructor from Setup, and
//
//   void draw(const Batch&, const Negatives&);
//
// It may add any of these, which abi.h describes:
//
//   Layout layout(const Batch&);
//   void backward(const Batch&, const Negatives&);
//   double own_loss(const Batch&);
//   void log_probabilities(span<const User>, span<const Item>, MatrixMap logs);
//   void save(Scope, const Writer&);  void load(Scope, const Reader&);
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "antipode/batch.hpp"
#include "antipode/export.hpp"
#include "antipode/matrix.hpp"

namespace antipode {

// For log_probabilities(): fills `logs` with the logarithm of chance(user, item), in parallel.
template <class Chance>
void fill_logarithms(const Host& host, std::span<const User> users, std::span<const Item> items,
                     MatrixMap logs, Chance chance) {
  const auto width = static_cast<size_t>(logs.cols());
  host.parallel_ranges(users.size(), 256, [&](size_t begin, size_t end) {
    for (size_t n = begin; n < end; ++n) {
      for (size_t k = 0; k < width; ++k)
        logs(n, k) = static_cast<float>(std::log(chance(users[n], items[n * width + k])));
    }
  });
}

// The base of a sampler whose negatives depend on the user alone. It supplies threads and streams.
class StaticSampler {
 public:
  explicit StaticSampler(const Setup& setup)
      : host_(setup.host()), graph_(setup.graph()), stream_(host_.stream("negatives")) {}
  virtual ~StaticSampler() = default;

  // One of the user's candidates. Several threads call this at once.
  virtual Item pick(User user, Random& random) const = 0;
  // All of an example's negatives, for a sampler that is quicker at several.
  virtual void pick_all(User user, Random& random, std::span<Item> items) const {
    for (Item& item : items) item = pick(user, random);
  }

  void draw(const Batch& batch, const Negatives& negatives) const {
    constexpr size_t draws_in_task = 256;
    const size_t width = negatives.layout.width;
    const size_t grain = std::max<size_t>(1, draws_in_task / width);
    host_.parallel_ranges(batch.size(), grain, [&](size_t begin, size_t end) {
      // A training step has just pushed these lists out of the cache.
      for (size_t n = begin; n < end; ++n) graph_.prefetch(batch.users[n]);
      for (size_t n = begin; n < end; ++n) {
        Random random = stream_.at(batch.position + n);
        pick_all(batch.users[n], random, {negatives.items + n * width, width});
      }
    });
  }

 protected:
  const Host& host() const { return host_; }
  const Graph& graph() const { return graph_; }

 private:
  Host host_;
  Graph graph_;
  Stream stream_;
};

template <class T>
const antipode_plugin* describe_sampler() {
  using detail::self;
  static antipode_draw table{
      sizeof table,
      [](void* instance, const antipode_batch* batch, const Negatives* negatives) {
        return guarded([&] { self<T>(instance).draw(Batch::from(*batch), whole(negatives)); });
      },
      nullptr, nullptr, nullptr};
  if constexpr (requires { &T::layout; }) {
    table.layout = [](void* instance, const antipode_batch* batch, Layout* layout) {
      return guarded([&] { *layout = self<T>(instance).layout(Batch::from(*batch)); });
    };
  }
  if constexpr (requires { &T::backward; }) {
    table.backward = [](void* instance, const antipode_batch* batch, const Negatives* gradient) {
      return guarded([&] { self<T>(instance).backward(Batch::from(*batch), whole(gradient)); });
    };
  }
  if constexpr (requires { &T::own_loss; }) {
    table.own_loss = [](void* instance, const antipode_batch* batch, double* loss) {
      return guarded([&] { *loss = self<T>(instance).own_loss(Batch::from(*batch)); });
    };
  }
  detail::Abilities abilities{{ANTIPODE_DRAW, &table}};
  if constexpr (requires { &T::log_probabilities; }) {
    static constexpr antipode_probabilities probabilities{
        sizeof probabilities, [](void* instance, const User* users, uint64_t count,
                                 const Item* items, uint32_t width, float* logs) {
          return guarded([&] {
            self<T>(instance).log_probabilities({users, count}, {items, count * width},
                                                map_rows(logs, count, width));
          });
        }};
    abilities.push_back({ANTIPODE_PROBABILITIES, &probabilities});
  }
  return detail::describe<T>(ANTIPODE_KIND_SAMPLER, abilities);
}

}  // namespace antipode

#define ANTIPODE_EXPORT_SAMPLER(Class) ANTIPODE_EXPORT(antipode::describe_sampler<Class>())
