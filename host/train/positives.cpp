#include "host/train/positives.hpp"

#include <algorithm>

#include "host/system/random.hpp"

namespace antipode::host {
namespace {

size_t taken_from(const Graph& graph, const TrainSpec& train, User user) {
  const size_t all = graph.items_of(user).size();
  return train.positives == PositivesScheme::capped ? std::min<size_t>(all, train.max_positives)
                                                    : all;
}

std::vector<Example> draw_by_user(const Graph& graph, const Stream& stream,
                                  const ThreadPool& pool) {
  constexpr size_t grain = 4096;
  std::vector<Example> examples(graph.pairs());
  pool.parallel_for((examples.size() + grain - 1) / grain, [&](size_t range) {
    Random random = stream.at(range);
    for (size_t n = range * grain; n < std::min(examples.size(), (range + 1) * grain); ++n) {
      const User user = random.below(graph.users());
      const auto items = graph.items_of(user);
      examples[n] = {user, items[random.below(static_cast<uint32_t>(items.size()))]};
    }
  });
  return examples;
}

}  // namespace

size_t examples_in_epoch(const Graph& graph, const TrainSpec& train) {
  size_t count = 0;
  for (User user = 0; user < graph.users(); ++user) count += taken_from(graph, train, user);
  return count;
}

std::vector<Example> draw_positives(const Graph& graph, const TrainSpec& train, uint64_t seed,
                                    uint32_t epoch, const ThreadPool& pool) {
  const Stream stream = random_stream(seed, "positives").branch(epoch);
  if (train.positives == PositivesScheme::by_user) return draw_by_user(graph, stream, pool);

  Random random = stream.at(0);
  std::vector<Example> examples;
  examples.reserve(graph.pairs());
  for (User user = 0; user < graph.users(); ++user) {
    const size_t first = examples.size();
    for (const Item item : graph.items_of(user)) examples.push_back({user, item});
    const size_t taken = taken_from(graph, train, user);
    if (first + taken < examples.size()) random.choose(std::span(examples).subspan(first), taken);
    examples.resize(first + taken);
  }
  random.choose(std::span(examples), examples.size());
  return examples;
}

}  // namespace antipode::host
