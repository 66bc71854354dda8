#pragma once

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include "antipode/network/measure.hpp"
#include "antipode/setup.hpp"

namespace antipode {

// A measure's rows in their narrowest type: from the host's cache if they fit there, and otherwise
// computed again whenever they are needed. Both ways give the same values.
class MeasureRows {
 public:
  // `key` holds the settings that the measure depends on.
  MeasureRows(const Setup& setup, Measure& measure, const std::string& key)
      : host_(setup.host()),
        graph_(setup.graph()),
        measure_(measure),
        greatest_(measure.greatest_whole_value()) {
    stored_ = host_.cached(key, length(), [&](std::byte* bytes) { fill(bytes); });
    if (stored_ == nullptr) {
      host_.log(
          "the measure does not fit in the cache, so it is computed again as training needs it");
    }
  }

  uint32_t blocks() const { return (graph_.users() - 1) / measure_.block_users() + 1; }
  UserRange users_of(uint32_t block) const {
    const User begin = block * measure_.block_users();
    return {begin, std::min(graph_.users(), begin + measure_.block_users())};
  }

  // Calls work(users) for each block, in parallel and with progress.
  template <class Work>
  void for_each_block(std::span<const uint32_t> chosen, Work work) {
    const bool computing = stored_ == nullptr;
    if (computing && !std::exchange(prepared_, true)) measure_.prepare();
    host_.share_out(computing ? "computing the measure" : "drawing ahead", chosen.size(),
                    computing ? measure_.block_bytes() : 0,
                    [&] { return [&](size_t n) { work(users_of(chosen[n])); }; });
  }

  template <class Work>
  void for_all_blocks(Work work) {
    std::vector<uint32_t> all(blocks());
    std::iota(all.begin(), all.end(), 0);
    for_each_block(all, work);
  }

  // Within for_each_block: calls visit(user, span of values) for each of the block's users.
  template <class Visit>
  void read(UserRange users, Visit visit) const {
    with_value_type([&]<class Value>(Value) {
      if (stored_ == nullptr) return compute<Value>(users, visit);
      for (User user = users.begin; user < users.end; ++user) visit(user, stored_row<Value>(user));
    });
  }

  // Makes at() work. Rows that are not cached take the half of the memory budget that was for
  // computing them again.
  void hold_all() {
    if (stored_ != nullptr) return;
    if (length() > host_.memory_budget() / 2) {
      throw Error("its probabilities need the whole measure, of " +
                  std::to_string((length() + 999'999) / 1'000'000) +
                  " MB: make room in the cache (ANTIPODE_CACHE_GB), set ANTIPODE_SAMPLER_GB to "
                  "twice that size, or turn off the setting that asks for them, such as `log_q`");
    }
    held_.resize(length());
    fill(held_.data());
    stored_ = held_.data();
  }

  float at(User user, Item item) const {
    float measure = 0;
    with_value_type([&]<class Value>(Value) { measure = stored_row<Value>(user)[item]; });
    return measure;
  }

 private:
  uint64_t length() const {
    uint64_t bytes = uint64_t{graph_.users()} * graph_.items();
    with_value_type([&](auto value) { bytes *= sizeof value; });
    return bytes;
  }

  template <class Value>
  std::span<const Value> stored_row(User user) const {
    return {reinterpret_cast<const Value*>(stored_) + size_t{user} * graph_.items(),
            graph_.items()};
  }

  void fill(std::byte* bytes) {
    for_all_blocks([&](UserRange users) {
      read(users, [&](User user, auto row) {
        std::memcpy(bytes + user * row.size_bytes(), row.data(), row.size_bytes());
      });
    });
  }

  template <class Use>
  void with_value_type(Use use) const {
    if (greatest_ == 0 || greatest_ > UINT16_MAX) return use(float{});
    if (greatest_ > UINT8_MAX) return use(uint16_t{});
    use(uint8_t{});
  }

  // Checks and copies the row's values from an item on.
  template <class Value>
  void narrow(User user, std::span<const float> row, Item from, Value* narrowed) const {
    const float limit =
        greatest_ == 0 ? std::numeric_limits<float>::max() : static_cast<float>(greatest_);
    const auto is_sound = [&](float x) {
      return static_cast<int>(x >= 0) & static_cast<int>(x <= limit);
    };
    int sound = 1;
    for (const float x : row.subspan(from)) sound &= is_sound(x);
    if (sound == 0) {
      const auto wrong = std::ranges::find_if_not(row.subspan(from), is_sound);
      throw Error("the measure of user " + std::to_string(user) + " and item " +
                  std::to_string(wrong - row.begin()) + " is " + std::to_string(*wrong) +
                  ", which is negative, too great or no number");
    }
    std::ranges::transform(row.subspan(from), narrowed + from,
                           [](float x) { return static_cast<Value>(x); });
  }

  template <class Value, class Visit>
  void compute(UserRange users, Visit visit) const {
    std::vector<Value> narrowed(graph_.items());
    std::vector<bool> given(users.size());
    measure_.compute(users, [&](User user, std::span<const float> row) {
      if (user - users.begin >= users.size() || given[user - users.begin] ||
          row.size() != narrowed.size()) {
        throw Error("the measure gave a row of the wrong length, or for the wrong user");
      }
      given[user - users.begin] = true;
      Item from = 0;
      for (const Item seen : graph_.items_of(user)) {
        narrow(user, row.first(seen), from, narrowed.data());
        narrowed[seen] = 0;
        from = seen + 1;
      }
      narrow(user, row, from, narrowed.data());
      visit(user, std::span<const Value>(narrowed));
    });
    if (std::ranges::count(given, false) > 0) throw Error("the measure left out a user's row");
  }

  Host host_;
  Graph graph_;
  Measure& measure_;
  uint32_t greatest_;
  bool prepared_ = false;
  std::vector<std::byte> held_;
  const std::byte* stored_ = nullptr;  // in the cache, or in held_
};

}  // namespace antipode
