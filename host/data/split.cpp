#include "host/data/split.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <numeric>

#include "host/data/quotas.hpp"
#include "host/data/time_text.hpp"
#include "host/system/input_error.hpp"
#include "host/system/random.hpp"

namespace antipode::host {
namespace {

std::string percent(double share) { return fmt::format("{:.3g}%", 100 * share); }

// Marks the pairs that leave for one part.
class Chooser {
 public:
  Chooser(const Pairs& pairs, HeldOutPart part, const SplitContext& context)
      : pairs_(pairs),
        context_(context),
        split_(context.split),
        test_(part == HeldOutPart::test),
        name_(test_ ? "test" : "validation"),
        share_(test_ ? split_.test : split_.validation),
        leaves_(pairs.size()) {}

  // Returns the rule that it followed.
  std::string choose() {
    const auto from = test_ ? split_.test_from : split_.validation_from;
    const bool global = split_.method == SplitMethod::global_time;
    if (test_ && split_.folds > 1) return choose_fold();
    if (global && from) return choose_from(*from);
    if (share_ == 0) return "none";
    if (global) return choose_from(nearest_boundary());
    return split_.method == SplitMethod::leave_one_out ? choose_one_each() : choose_share_each();
  }

  bool leaves(uint64_t index) const { return leaves_[index] != 0; }
  uint64_t tied_users() const { return tied_users_; }

 private:
  // The folds of one repeat share the order in which they take the test pairs.
  Stream stream(std::string_view purpose) const {
    Stream found = random_stream(split_.seed, fmt::format("split.{}{}", name_, purpose).c_str());
    if (split_.repeat > 0) found = found.branch(split_.repeat);
    return !test_ && split_.folds > 1 ? found.branch(split_.fold) : found;
  }
  uint64_t position(size_t user) const { return stream_position(context_.user_ids[user]); }

  std::vector<uint64_t> indices(size_t user) const {
    std::vector<uint64_t> all(pairs_.items[user].size());
    std::iota(all.begin(), all.end(), pairs_.items.offsets[user]);
    return all;
  }

  std::string choose_fold() {
    const Stream shuffles = stream(".folds");
    for_each_user(pairs_.items, context_.pool, [&](size_t user) {
      std::vector<uint64_t> order = indices(user);
      if (order.size() < 2) return;
      Random random = shuffles.at(position(user));
      random.choose(std::span(order), order.size());
      // Each user starts at a fold of its own, or the first folds would get all the remainders.
      const size_t start = random.below(split_.folds);
      for (size_t n = (start + split_.fold) % split_.folds; n < order.size(); n += split_.folds) {
        leaves_[order[n]] = 1;
      }
    });
    return fmt::format("one of {} random folds of each user", split_.folds);
  }

  // The cut between two times that comes closest to the share, so that equal times stay together.
  double nearest_boundary() const {
    std::vector<double> times = pairs_.times;
    const ptrdiff_t wanted = std::lround((1 - share_) * static_cast<double>(times.size()));
    const auto middle = times.begin() + std::min(wanted, std::ssize(times) - 1);
    std::ranges::nth_element(times, middle);
    const double time = *middle;
    const auto earlier = std::ranges::count_if(times, [&](double other) { return other < time; });
    const auto later =
        std::partition(times.begin(), times.end(), [&](double other) { return other <= time; });
    const bool stays =
        later == times.end() || (earlier > 0 && wanted - earlier <= later - times.begin() - wanted);
    return stays ? time : *std::min_element(later, times.end());
  }

  std::string choose_from(double time) {
    std::ranges::transform(pairs_.times, leaves_.begin(), [&](double own) { return own >= time; });
    const auto count = static_cast<uint64_t>(std::ranges::count(leaves_, 1));
    if (count == 0 || count == pairs_.size()) {
      const auto [first, last] = std::ranges::minmax(pairs_.times);
      throw InputError(fmt::format(
          "the {} part would begin at {}, but the times to split run from {} to {}. {}", name_,
          time_text(time), time_text(first), time_text(last),
          first == last ? "Choose another split.method"
                        : fmt::format("Set split.{}_from to a time between them", name_)));
    }
    return fmt::format("all pairs from {} on ({})", time_text(time),
                       percent(static_cast<double>(count) / static_cast<double>(pairs_.size())));
  }

  std::string choose_one_each() {
    std::vector<uint32_t> quotas(pairs_.items.size());
    for (size_t user = 0; user < quotas.size(); ++user) {
      quotas[user] = pairs_.items[user].size() > 1 ? 1 : 0;
    }
    fill(quotas);
    return context_.by_time ? "latest pair of each user" : "one random pair of each user";
  }

  std::string choose_share_each() {
    std::vector<uint32_t> quotas = rounded_quotas(pairs_.items, share_);
    const bool redrawn = split_.rules > 1 && meet_share(quotas, pairs_.items, share_,
                                                        context_.user_ids, stream(".users"));
    fill(quotas);
    return fmt::format("{} {} of each user{}", context_.by_time ? "latest" : "random",
                       percent(share_), redrawn ? ", rounded at random" : "");
  }

  void fill(const std::vector<uint32_t>& quotas) {
    const Stream choices = stream("");
    const Stream ties = stream(".ties");
    for_each_user(pairs_.items, context_.pool, [&](size_t user) {
      const size_t count = quotas[user];
      if (count == 0) return;
      std::vector<uint64_t> order = indices(user);
      if (context_.by_time) {
        put_latest_first(order, count, ties.branch(position(user)));
      } else {
        choices.at(position(user)).choose(std::span(order), count);
      }
      for (size_t n = 0; n < count; ++n) leaves_[order[n]] = 1;
    });
  }

  void put_latest_first(std::span<uint64_t> order, size_t count, const Stream& ties) {
    const std::vector<double>& times = pairs_.times;
    const auto cut = order.begin() + static_cast<ptrdiff_t>(count);
    std::ranges::nth_element(order, cut, std::greater(),
                             [&](uint64_t index) { return std::pair(times[index], index); });
    const double time = times[*cut];
    const auto is_tied = [&](uint64_t index) { return times[index] == time; };
    const auto first = std::partition(order.begin(), cut, std::not_fn(is_tied));
    if (first == cut) return;
    ++tied_users_;
    if (split_.rules == 1) return;

    std::vector<std::pair<double, uint64_t>> ranked;
    for (const uint64_t index : std::span(first, std::partition(cut, order.end(), is_tied))) {
      const std::string_view item = context_.item_ids[pairs_.items.values[index]];
      ranked.emplace_back(ties.at(stream_position(item)).uniform(), index);
    }
    std::ranges::sort(ranked);
    std::ranges::transform(ranked, first, &std::pair<double, uint64_t>::second);
  }

  const Pairs& pairs_;
  const SplitContext& context_;
  const SplitSpec& split_;
  bool test_;
  const char* name_;
  double share_;
  std::vector<uint8_t> leaves_;
  std::atomic<uint64_t> tied_users_ = 0;
};

}  // namespace

Cut hold_out(Pairs& pairs, HeldOutPart part, const SplitContext& context) {
  Chooser chooser(pairs, part, context);
  Cut cut;
  cut.rule = chooser.choose();
  cut.tied_users = chooser.tied_users();
  Lists& held = cut.items;
  held.offsets.resize(pairs.items.offsets.size());
  pairs.retain([&](uint32_t user, uint64_t index) {
    if (!chooser.leaves(index)) return true;
    held.values.push_back(pairs.items.values[index]);
    ++held.offsets[user + 1];
    return false;
  });
  std::partial_sum(held.offsets.begin(), held.offsets.end(), held.offsets.begin());
  return cut;
}

}  // namespace antipode::host
