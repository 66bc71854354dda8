#include "host/audit/audit.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "host/data/load.hpp"
#include "host/data/pairs.hpp"

namespace antipode::host {
namespace {

// By nearest rank. Also drops the nodes that have no pair.
DegreeQuantiles quantiles_of(std::vector<uint32_t>& degrees) {
  std::erase(degrees, 0);
  std::sort(degrees.begin(), degrees.end());
  DegreeQuantiles quantiles{};
  for (size_t n = 0; n < quantiles.size(); ++n) {
    const size_t rank = (degrees.size() * degree_percentiles[n] + 99) / 100;
    quantiles[n] = degrees[std::max<size_t>(rank, 1) - 1];
  }
  return quantiles;
}

void count_components(const Dataset& dataset, Audit& audit) {
  const Graph graph = dataset.graph();
  boost::disjoint_sets_with_storage<> sets(graph.nodes());
  for (User user = 0; user < graph.users(); ++user) {
    for (const Item item : graph.items_of(user)) sets.union_set(user, graph.node_of(item));
  }
  std::vector<uint64_t> sizes(graph.nodes());
  for (Node node = 0; node < graph.nodes(); ++node) ++sizes[sets.find_set(node)];
  std::erase(sizes, 0);
  audit.components = sizes.size();
  audit.largest_component = std::ranges::max(sizes);
}

}  // namespace

Audit audit_parts(const Parts& parts) {
  const Dataset dataset = make_dataset(parts);
  Audit audit;
  audit.files = parts.files;
  audit.steps = parts.steps;
  audit.digest = dataset.digest;
  audit.protocol = parts.protocol;
  audit.unscored_users = parts.unscored_users;
  audit.unscored_pairs = parts.unscored_pairs;
  count_components(dataset, audit);

  std::vector<uint32_t> all_users(parts.user_ids.size());
  std::vector<uint32_t> all_items(parts.item_ids.size());
  const std::vector<uint32_t> in_train = item_degrees(parts.train, all_items.size());
  const auto count = [&](const char* name, const Lists& lists, const HeldOut& held, uint64_t ties) {
    PartAudit part{name, lists.values.size(), 0, 0, held.cold_users, 0, held.cold_pairs(), ties};
    for (size_t user = 0; user < lists.size(); ++user) {
      all_users[user] += static_cast<uint32_t>(lists[user].size());
      part.users += lists[user].empty() ? 0 : 1;
    }
    const std::vector<uint32_t> degrees = item_degrees(lists, all_items.size());
    for (size_t item = 0; item < degrees.size(); ++item) {
      if (degrees[item] == 0) continue;
      all_items[item] += degrees[item];
      ++part.items;
      part.cold_items += in_train[item] == 0 ? 1 : 0;
    }
    audit.pairs += part.pairs;
    return part;
  };
  audit.parts = {count("train", parts.train, {}, 0),
                 count("validation", parts.validation, dataset.validation, parts.validation_ties),
                 count("test", parts.test, dataset.test, parts.test_ties)};
  audit.user_degrees = quantiles_of(all_users);
  audit.item_degrees = quantiles_of(all_items);
  audit.users = all_users.size();
  audit.items = all_items.size();
  return audit;
}

}  // namespace antipode::host
