#include <cmath>
#include <vector>

#include "antipode/sampler.hpp"

namespace antipode {

// Each item owns a stretch of a line, as long as its weight. A draw is a point on the line with the
// user's own stretches cut out, so it never has to be repeated.
class PopularitySampler : public StaticSampler {
 public:
  static About about() {
    return {"popularity",
            "Items in proportion to a power of their number of users",
            {Parameter::real("exponent", 0.75, "The power").within(-2, 2).usually(-0.5, 1)}};
  }

  explicit PopularitySampler(const Setup& setup) : StaticSampler(setup) {
    const double exponent = setup.real("exponent");
    std::vector<double> weights;
    double total = 0;
    for (Item item = 0; item < graph().items(); ++item) {
      total += weights.emplace_back(std::pow(graph().users_of(item).size(), exponent));
    }
    // Whole lengths keep the cuts exact.
    for (const double weight : weights) {
      starts_.push_back(starts_.back() + 1 + static_cast<uint64_t>(weight / total * 0x1p62));
    }
    for (User user = 0; user < graph().users(); ++user) {
      uint64_t cut = 0;
      for (const Item item : graph().items_of(user)) {
        cut_through_.push_back(cut += stretch_length(item));
      }
    }
  }

  Item pick(User user, Random& random) const override {
    const auto seen = graph().items_of(user);
    const uint64_t* cuts = cut_through_.data() + graph().abi().user_offsets[user];
    const uint64_t length = line_length(user);
    uint64_t point =
        std::min(length - 1, static_cast<uint64_t>(random.uniform() * static_cast<double>(length)));
    const size_t passed = count_leading(
        seen.size(), [&](size_t n) { return starts_[seen[n] + 1] - cuts[n] <= point; });
    point += passed == 0 ? 0 : cuts[passed - 1];
    return static_cast<Item>(
        count_leading(graph().items(), [&](size_t item) { return starts_[item + 1] <= point; }));
  }

  void log_probabilities(std::span<const User> users, std::span<const Item> items,
                         MatrixMap logs) const {
    fill_logarithms(host(), users, items, logs, [&](User user, Item item) {
      return static_cast<double>(stretch_length(item)) / static_cast<double>(line_length(user));
    });
  }

 private:
  uint64_t stretch_length(Item item) const { return starts_[item + 1] - starts_[item]; }
  uint64_t line_length(User user) const {
    return starts_.back() - cut_through_[graph().abi().user_offsets[user + 1] - 1];
  }

  std::vector<uint64_t> starts_{0};
  std::vector<uint64_t> cut_through_;  // for each pair: the length of the user's items up to it
};

}  // namespace antipode

ANTIPODE_EXPORT_SAMPLER(antipode::PopularitySampler)
