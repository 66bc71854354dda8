#include "plugins/samplers/graph_dns/suspects.hpp"

#include <algorithm>

#include "plugins/samplers/graph_dns/ridge_filter.hpp"

namespace antipode {

Suspects::Suspects(const Setup& setup, uint32_t count, double ridge, const std::string& key)
    : count_(count) {
  const size_t length = size_t{setup.graph().users()} * count;
  lists_ = reinterpret_cast<const Suspect*>(setup.host().cached(
      key, length * sizeof(Suspect),
      [&](std::byte* bytes) { find(setup, ridge, reinterpret_cast<Suspect*>(bytes)); }));
  if (lists_ != nullptr) return;
  uncached_.resize(length);
  find(setup, ridge, uncached_.data());
  lists_ = uncached_.data();
}

void Suspects::find(const Setup& setup, double ridge, Suspect* lists) const {
  constexpr auto block = static_cast<User>(RidgeFilter::users_at_once);
  const Graph graph = setup.graph();
  const kernels::SortedGraph sorted(graph);
  const double eigenvalue = greatest_eigenvalue(graph);
  const auto start = [&] {
    return [&, filter = RidgeFilter(graph, sorted, eigenvalue, ridge)](size_t index) mutable {
      const auto first = static_cast<User>(index * block);
      const UserRange users{first, std::min(graph.users(), first + block)};
      filter.solve(users);
      std::vector<Suspect> predicted;
      for (User user = users.begin; user < users.end; ++user) {
        predicted.resize(graph.items());
        for (Item item = 0; item < graph.items(); ++item) {
          predicted[item] = {item, filter.prediction(user - first, item)};
        }
        for (const Item seen : graph.items_of(user)) predicted[seen].suspicion = 0;
        keep_likeliest(predicted, lists + size_t{user} * count_);
      }
    };
  };
  setup.host().share_out("finding likely positives", (graph.users() + block - 1) / block,
                         RidgeFilter::bytes(graph), start);
}

void Suspects::keep_likeliest(std::vector<Suspect>& predicted, Suspect* list) const {
  constexpr size_t scale_from = 10;
  const auto kept =
      static_cast<ptrdiff_t>(std::min(predicted.size(), std::max<size_t>(count_, scale_from)));
  std::ranges::partial_sort(predicted, predicted.begin() + kept, [](Suspect a, Suspect b) {
    return a.suspicion > b.suspicion || (a.suspicion == b.suspicion && a.item < b.item);
  });
  predicted.resize(count_leading(kept, [&](size_t n) { return predicted[n].suspicion > 0; }));
  double sum = 0;
  for (size_t n = 0; n < std::min(scale_from, predicted.size()); ++n) sum += predicted[n].suspicion;
  for (Suspect& each : predicted)
    each.suspicion = static_cast<float>(each.suspicion / sum * scale_from);
  predicted.resize(count_, {ANTIPODE_NO_ITEM, 0});
  std::ranges::sort(predicted, {}, &Suspect::item);
  std::ranges::copy(predicted, list);
}

}  // namespace antipode
