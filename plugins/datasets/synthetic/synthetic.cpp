#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "antipode/dataset.hpp"

namespace antipode {

// A degree-corrected block model. The user or item of rank r is in community r mod `communities`,
// and its weight falls like r^-skew. Ids are shuffled, so that they reveal neither.
class SyntheticDataset {
 public:
  static About about() {
    return {
        "synthetic",
        "Generated pairs with power-law degrees and planted communities",
        {Parameter::integer("users", 1000, "Number of users").within(1, 1e8),
         Parameter::integer("items", 1500, "Number of items; a few may get no pair").within(1, 1e8),
         Parameter::integer("interactions", 30000, "Number of distinct pairs").within(1, 1e9),
         Parameter::integer("communities", 20, "Number of communities").within(1, 1e8),
         Parameter::real("mixing", 0.1, "Share of draws that ignore the community").within(0, 1),
         Parameter::real("skew", 0.6, "Degrees fall like rank to this power").within(0, 0.95),
         Parameter::integer("seed", 0, "Seed of the data, not of the run").within(0)}};
  }

  explicit SyntheticDataset(const Setup& setup)
      : users_(setup.integer<uint32_t>("users")),
        items_(setup.integer<uint32_t>("items")),
        pairs_(setup.integer<uint64_t>("interactions")),
        communities_(std::min(items_, setup.integer<uint32_t>("communities"))),
        mixing_(setup.real("mixing")),
        skew_(setup.real("skew")),
        stream_(setup.host().stream("synthetic", setup.integer<uint64_t>("seed"))) {
    const uint64_t most = uint64_t{users_} * items_;
    if (pairs_ < users_ || pairs_ > most) {
      throw Error(fmt::format("`interactions` is {}, but {} users and {} items allow {} to {}",
                              pairs_, users_, items_, users_, most));
    }
  }

  void generate(const RecordSink& sink) const {
    const std::vector<uint32_t> degrees = user_degrees();
    const std::vector<std::string> user_ids = shuffled_ids(users_, stream_.branch(0).at(0));
    const std::vector<std::string> item_ids = shuffled_ids(items_, stream_.branch(0).at(1));
    const Ranks everything = ranks(0, 1);
    std::vector<uint32_t> last_user(items_, UINT32_MAX);
    std::vector<Record> records;
    for (uint32_t user = 0; user < users_; ++user) {
      const Ranks community = ranks(user % communities_, communities_);
      Random random = stream_.at(user);
      records.clear();
      for (uint32_t n = 0; n < degrees[user]; ++n) {
        uint32_t item = draw(random.uniform() < mixing_ ? everything : community, random);
        // A user who has most of its community, or of all items, must not stall.
        for (int attempt = 0; last_user[item] == user; ++attempt) {
          item = attempt < 8 ? draw(community, random) : random.below(items_);
        }
        last_user[item] = user;
        records.push_back(make_record(user_ids[user], item_ids[item], absent, random.word()));
      }
      sink.add(records);
    }
  }

 private:
  // The items first, first + step, ...
  struct Ranks {
    uint32_t first;
    uint32_t step;
    uint32_t count;
    double mass;  // of x^-skew from 1 to count + 1, times 1 - skew
  };

  Ranks ranks(uint32_t first, uint32_t step) const {
    const uint32_t count = (items_ - first + step - 1) / step;
    return {first, step, count, std::pow(count + 1, 1 - skew_) - 1};
  }

  uint32_t draw(const Ranks& from, Random& random) const {
    const double point = std::pow(1 + random.uniform() * from.mass, 1 / (1 - skew_));
    return from.first + from.step * std::min(from.count - 1, static_cast<uint32_t>(point - 1));
  }

  // From 1 to `items_` each, and `pairs_` in all. What a heavy user cannot take goes to the rest.
  std::vector<uint32_t> user_degrees() const {
    const auto weight = [&](uint32_t user) { return std::pow(user + 1, -skew_); };
    double weight_left = 0;
    for (uint32_t user = 0; user < users_; ++user) weight_left += weight(user);
    uint64_t spare = pairs_ - users_;
    const uint64_t room = items_ - 1;
    std::vector<uint32_t> degrees;
    for (uint32_t user = 0; user < users_; ++user) {
      const uint64_t least = spare - std::min(spare, room * (users_ - user - 1));
      const double fair = static_cast<double>(spare) * weight(user) / weight_left;
      const uint64_t extra =
          std::clamp(static_cast<uint64_t>(std::llround(fair)), least, std::min(spare, room));
      degrees.push_back(static_cast<uint32_t>(1 + extra));
      spare -= extra;
      weight_left -= weight(user);
    }
    return degrees;
  }

  static std::vector<std::string> shuffled_ids(uint32_t count, Random random) {
    std::vector<std::string> ids(count);
    for (uint32_t n = 0; n < count; ++n) ids[n] = std::to_string(n);
    random.choose(std::span(ids), count);
    return ids;
  }

  uint32_t users_;
  uint32_t items_;
  uint64_t pairs_;
  uint32_t communities_;
  double mixing_;
  double skew_;
  Stream stream_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::SyntheticDataset)
