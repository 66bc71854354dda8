#include <algorithm>
#include <cmath>
#include <vector>

#include "antipode/model.hpp"

namespace antipode {

// Deshpande and Karypis 2004: each of the user's items votes for its nearest, by their cosine.
class ItemKnn {
 public:
  static About about() {
    return {"item_knn",
            "The sum of cosines to the user's items; no training",
            {Parameter::integer("neighbours", 100, "The nearest items that each item keeps")
                 .within(1, 1e5)
                 .usually_logarithmic(10, 1000)}};
  }

  explicit ItemKnn(const Setup& setup)
      : host_(setup.host()), graph_(setup.graph()), nearest_(graph_.items()) {
    const auto count = setup.integer<size_t>("neighbours");
    host_.parallel_ranges(graph_.items(), 256, [&](size_t begin, size_t end) {
      host_.progress("finding neighbours", begin, graph_.items());
      std::vector<uint32_t> shared_users(graph_.items());
      for (auto item = static_cast<Item>(begin); item < end; ++item) {
        nearest_[item] = nearest_to(item, count, shared_users);
      }
    });
  }

  void score_all(std::span<const User> users, float* scores) const {
    host_.parallel_for(users.size(), [&](size_t n) {
      const std::span row(scores + n * graph_.items(), graph_.items());
      std::ranges::fill(row, 0.0F);
      for (const Item seen : graph_.items_of(users[n])) {
        for (const Neighbour& neighbour : nearest_[seen]) row[neighbour.item] += neighbour.cosine;
      }
    });
  }

 private:
  struct Neighbour {
    Item item;
    float cosine;
  };

  // `shared_users` is all zeros, before and after.
  std::vector<Neighbour> nearest_to(Item item, size_t count,
                                    std::vector<uint32_t>& shared_users) const {
    std::vector<Neighbour> found;
    for (const User user : graph_.users_of(item)) {
      for (const Item other : graph_.items_of(user)) {
        if (other != item && shared_users[other]++ == 0) found.push_back({other, 0});
      }
    }
    const auto degree = [&](Item of) { return static_cast<double>(graph_.users_of(of).size()); };
    for (auto& [other, cosine] : found) {
      cosine = static_cast<float>(std::exchange(shared_users[other], 0) /
                                  std::sqrt(degree(item) * degree(other)));
    }
    const auto end = found.begin() + static_cast<ptrdiff_t>(std::min(count, found.size()));
    std::ranges::nth_element(found, end, {}, [](const Neighbour& neighbour) {
      return std::pair(-neighbour.cosine, neighbour.item);
    });
    return {found.begin(), end};
  }

  Host host_;
  Graph graph_;
  std::vector<std::vector<Neighbour>> nearest_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::ItemKnn)
