#include "plugins/samplers/path_length/search.hpp"

#include <bit>

namespace antipode {
namespace {

// The users, or the items.
struct Side {
  Side(uint32_t count, const uint64_t* list_offsets, const uint32_t* list_values)
      : offsets(list_offsets), others(list_values), reached(count), fresh(count) {}

  std::span<const uint32_t> neighbours(uint32_t node) const {
    return {others + offsets[node], others + offsets[node + 1]};
  }

  const uint64_t* offsets;
  const uint32_t* others;
  std::vector<Sources> reached;
  std::vector<Sources> fresh;      // the sources that came in the last step
  std::vector<uint32_t> frontier;  // the nodes that have any
};

// A small frontier pushes along its edges; a large one is pulled by the nodes that still lack a
// source (Beamer et al. 2012).
void expand(Side& from, Side& to, const Sources& all, uint64_t edges) {
  uint64_t frontier_edges = 0;
  for (const uint32_t node : from.frontier) frontier_edges += from.neighbours(node).size();
  const auto arrive = [&](uint32_t node, const Sources& sources) {
    const Sources first_time = sources.without(to.reached[node]);
    if (!first_time.any()) return;
    if (!to.fresh[node].any()) to.frontier.push_back(node);
    to.fresh[node] |= first_time;
    to.reached[node] |= first_time;
  };
  if (frontier_edges < edges / 6) {
    for (const uint32_t node : from.frontier) {
      for (const uint32_t other : from.neighbours(node)) arrive(other, from.fresh[node]);
    }
  } else {
    for (uint32_t node = 0; node < to.reached.size(); ++node) {
      if (!all.without(to.reached[node]).any()) continue;
      Sources sources;
      for (const uint32_t other : to.neighbours(node)) sources |= from.fresh[other];
      arrive(node, sources);
    }
  }
  for (const uint32_t node : from.frontier) from.fresh[node] = {};
  from.frontier.clear();
}

}  // namespace

std::vector<std::vector<Sources>> search_rounds(const Graph& graph, UserRange users) {
  const antipode_graph& lists = graph.abi();
  Side user_side(graph.users(), lists.user_offsets, lists.user_items);
  Side item_side(graph.items(), lists.item_offsets, lists.item_users);
  Sources all;
  for (User user = users.begin; user < users.end; ++user) {
    all.set(user - users.begin);
    user_side.fresh[user].set(user - users.begin);
    user_side.reached[user] = user_side.fresh[user];
    user_side.frontier.push_back(user);
  }

  std::vector<std::vector<Sources>> planes;
  for (uint32_t round = 1; !user_side.frontier.empty(); ++round) {
    expand(user_side, item_side, all, graph.pairs());
    if (item_side.frontier.empty()) break;
    if (std::has_single_bit(round)) planes.emplace_back(graph.items());
    for (uint32_t bits = round; bits != 0; bits &= bits - 1) {
      std::vector<Sources>& plane = planes[std::countr_zero(bits)];
      for (const Item item : item_side.frontier) plane[item] |= item_side.fresh[item];
    }
    expand(item_side, user_side, all, graph.pairs());
  }
  return planes;
}

}  // namespace antipode
