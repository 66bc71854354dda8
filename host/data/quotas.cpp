#include "host/data/quotas.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace antipode::host {
namespace {

// A share may have no exact double: 0.145 * 100 gives 14.4999...
constexpr double share_slack = 1e-9;

double exact_quota(size_t pairs, double share) {
  if (pairs == 0) return 0;
  return std::min(share * static_cast<double>(pairs), static_cast<double>(pairs - 1));
}

bool misses_badly(double rounded, double exact) {
  constexpr double factor = 1.6;
  constexpr double fewest_pairs = 5;  // a toy keeps its plain rounding
  return std::abs(rounded - exact) >= fewest_pairs &&
         std::max(rounded, exact) > factor * std::min(rounded, exact);
}

}  // namespace

uint64_t stream_position(std::string_view id) { return XXH3_64bits(id.data(), id.size()); }

std::vector<uint32_t> rounded_quotas(const Lists& lists, double share) {
  std::vector<uint32_t> quotas(lists.size());
  for (size_t user = 0; user < lists.size(); ++user) {
    quotas[user] =
        static_cast<uint32_t>(exact_quota(lists[user].size(), share) + (0.5 + share_slack));
  }
  return quotas;
}

bool meet_share(std::vector<uint32_t>& quotas, const Lists& lists, double share,
                const Ids& user_ids, const Stream& stream) {
  double total = 0;
  for (size_t user = 0; user < lists.size(); ++user)
    total += exact_quota(lists[user].size(), share);
  if (!misses_badly(std::accumulate(quotas.begin(), quotas.end(), 0.0), total)) return false;

  // Pareto sampling (Rosén 1997): a user's chance to round up is close to its fraction.
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t user = 0; user < lists.size(); ++user) {
    const double exact = exact_quota(lists[user].size(), share);
    quotas[user] = static_cast<uint32_t>(exact + share_slack);
    total -= quotas[user];
    const double fraction = exact - quotas[user];
    if (fraction <= share_slack) continue;
    const double draw = stream.at(stream_position(user_ids[user])).uniform();
    ranked.emplace_back(draw / (1 - draw) * (1 - fraction) / fraction, user);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), static_cast<size_t>(std::llround(total))));
  for (const auto& [rank, user] : ranked) ++quotas[user];
  return true;
}

}  // namespace antipode::host
