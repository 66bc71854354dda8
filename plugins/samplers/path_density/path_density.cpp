#include <algorithm>
#include <array>
#include <vector>

#include "antipode/network_sampler.hpp"

namespace antipode {

// How many of a user's random walks visit the item.
class PathDensity : public Measure {
 public:
  static About about() {
    return {"path_density",
            "By the number of random walks from the user that visit the item",
            {Parameter::integer("walks", 1000, "Walks from each user").within(1, 1e7),
             Parameter::integer("steps", 10, "Edges in a walk")
                 .within(1, 1000)
                 .usually_logarithmic(3, 30),
             Parameter::integer("walk_seed", 0, "The walks' own seed").within(0)}};
  }

  explicit PathDensity(const Setup& setup)
      : graph_(setup.graph()),
        walks_(setup.integer<uint32_t>("walks")),
        visits_((setup.integer<size_t>("steps") + 1) / 2),
        stream_(setup.host().stream("walks", setup.integer<uint64_t>("walk_seed"))) {}

  uint32_t greatest_whole_value() const override { return walks_; }

  void compute(UserRange users, const RowSink& sink) const override {
    std::vector<float> row(graph_.items());
    std::vector<Walkers> visited(visits_);
    for (User user = users.begin; user < users.end; ++user) {
      std::ranges::fill(row, 0.0F);
      Random random = stream_.at(user);
      for (uint32_t first = 0; first < walks_; first += together) {
        walk(user, random, visited);
        count(visited, std::min(together, walks_ - first), row);
      }
      sink(user, row);
    }
  }

 private:
  // Walks advance side by side, so that their cache misses overlap.
  static constexpr uint32_t together = 128;
  using Walkers = std::array<uint32_t, together>;

  static void step(const uint64_t* offsets, const uint32_t* neighbours, Random& random,
                   Walkers& at) {
    Walkers words;
    random.fill(words);
    std::array<uint64_t, together> edges;
    for (size_t n = 0; n < together; ++n) {
      const uint64_t degree = offsets[at[n] + 1] - offsets[at[n]];
      edges[n] = offsets[at[n]] + ((words[n] * degree) >> 32U);
    }
    for (size_t n = 0; n < together; ++n) at[n] = neighbours[edges[n]];
  }

  void walk(User user, Random& random, std::vector<Walkers>& visited) const {
    const antipode_graph& lists = graph_.abi();
    Walkers at;
    at.fill(user);
    for (size_t visit = 0; visit < visits_; ++visit) {
      if (visit > 0) step(lists.item_offsets, lists.item_users, random, at);
      step(lists.user_offsets, lists.user_items, random, at);
      visited[visit] = at;
    }
  }

  // A walk counts once for an item.
  static void count(const std::vector<Walkers>& visited, size_t walks, std::vector<float>& row) {
    for (size_t visit = 0; visit < visited.size(); ++visit) {
      std::array<float, together> first_time;
      first_time.fill(1);
      for (const Walkers& earlier : std::span(visited).first(visit)) {
        for (size_t n = 0; n < together; ++n) {
          first_time[n] = earlier[n] == visited[visit][n] ? 0 : first_time[n];
        }
      }
      for (size_t n = 0; n < walks; ++n) row[visited[visit][n]] += first_time[n];
    }
  }

  Graph graph_;
  uint32_t walks_;
  size_t visits_;  // to items, in one walk
  Stream stream_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MEASURE(antipode::PathDensity)
