// What a plain implementation of a sampler that looks at the model starts from.
#pragma once

#include <vector>

#include "host/system/random.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/samplers/draws.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

// A random batch.
struct RandomExamples {
  RandomExamples(const Graph& graph, size_t count, uint32_t negatives, uint32_t epoch = 0,
                 uint64_t position = 0) {
    Random random = host::random_stream(1, "test").at(position);
    for (size_t n = 0; n < count; ++n) {
      const User user = users.emplace_back(random.below(graph.users()));
      positives.push_back(graph.items_of(user)[random.below(graph.items_of(user).size())]);
    }
    batch = {users, positives, negatives, epoch, position};
  }

  std::vector<User> users;
  std::vector<Item> positives;
  Batch batch;
};

inline host::Configured with_uniform_proposal(const std::string& name, Settings settings) {
  settings["proposal"] = proposal(configured("uniform"));
  return configured(name, std::move(settings));
}

// For each negative, the candidates that such a sampler gets with seed 1.
inline std::vector<std::vector<Item>> uniform_candidates(const host::Dataset& dataset,
                                                         const Batch& batch, uint32_t count) {
  const UncachedRuntime runtime;
  host::CheckedSampler uniform(configured("uniform"), dataset, host::stream_key(1, "proposal"),
                               runtime, nullptr);
  Batch wide = batch;
  wide.negatives *= count;
  const Item* items = uniform.draw(wide).items;
  std::vector<std::vector<Item>> lists(batch.size() * batch.negatives);
  for (size_t row = 0; row < lists.size(); ++row)
    lists[row].assign(items + row * count, items + (row + 1) * count);
  return lists;
}

// The slope of `function` along a random direction is what the gradient says.
template <class Function>
void expect_slopes(const Eigen::MatrixXd& gradient, const Eigen::MatrixXd& at, Function function,
                   double step = 1e-6, double tolerance = 1e-4) {
  ASSERT_GT(gradient.norm(), 0);
  for (int direction = 0; direction < 3; ++direction) {
    const Eigen::MatrixXd along = Eigen::MatrixXd::Random(at.rows(), at.cols());
    EXPECT_NEAR(gradient.cwiseProduct(along).sum(),
                (function(at + step * along) - function(at - step * along)) / (2 * step),
                tolerance * gradient.norm());
  }
}

}  // namespace antipode::test
