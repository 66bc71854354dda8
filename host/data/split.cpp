#include "host/data/split.hpp"

#include <xxhash.h>

#include <algorithm>
#include <numeric>

#include "host/system/random.hpp"

namespace antipode::host {
namespace {

size_t held_out_count(size_t pairs, double share, SplitMethod method) {
  if (pairs == 0 || share == 0) return 0;
  // A half rounds up, also where the share has no exact double: 0.145 * 100 gives 14.4999...
  constexpr double half = 0.5 + 1e-9;
  const auto rounded = static_cast<size_t>(share * static_cast<double>(pairs) + half);
  return std::min(method == SplitMethod::leave_one_out ? 1 : rounded, pairs - 1);
}

}  // namespace

Lists hold_out(Pairs& pairs, HeldOutPart part, const SplitSpec& split, const Ids& user_ids,
               const ThreadPool& pool) {
  const bool test = part == HeldOutPart::test;
  const double share = test ? split.test : split.validation;
  const Stream stream = random_stream(split.seed, test ? "split.test" : "split.validation");
  std::vector<uint8_t> leaves(pairs.size());
  for_each_user(pairs.items, pool, [&](size_t user) {
    const size_t count = held_out_count(pairs.items[user].size(), share, split.method);
    if (count == 0) return;
    std::vector<uint64_t> order(pairs.items[user].size());
    std::iota(order.begin(), order.end(), pairs.items.offsets[user]);
    if (pairs.times.empty()) {
      const std::string_view id = user_ids[user];
      stream.at(XXH3_64bits(id.data(), id.size())).choose(std::span(order), count);
    } else {
      std::nth_element(order.begin(), order.begin() + static_cast<ptrdiff_t>(count), order.end(),
                       [&](uint64_t left, uint64_t right) {
                         return std::pair(pairs.times[left], left) >
                                std::pair(pairs.times[right], right);
                       });
    }
    for (size_t n = 0; n < count; ++n) leaves[order[n]] = 1;
  });

  Lists held{std::vector<uint64_t>(pairs.items.offsets.size()), {}};
  pairs.retain([&](uint32_t user, uint64_t index) {
    if (leaves[index] == 0) return true;
    held.values.push_back(pairs.items.values[index]);
    ++held.offsets[user + 1];
    return false;
  });
  std::partial_sum(held.offsets.begin(), held.offsets.end(), held.offsets.begin());
  return held;
}

}  // namespace antipode::host
