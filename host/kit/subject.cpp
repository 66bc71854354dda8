#include "host/kit/subject.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/system/input_error.hpp"
#include "host/system/json.hpp"
#include "host/system/random.hpp"

namespace antipode::host {
namespace {

// The subject if it is of this kind. Otherwise the plainest plugin with these abilities.
std::string plugin_for_check(const Registry& registry, Kind kind,
                             const std::vector<std::string>& abilities) {
  const bool needs_loss = kind == Kind::model && registry.plugins().front().kind() == Kind::loss;
  const Plugin* chosen = nullptr;
  if (registry.plugins().front().kind() == kind)
    return json_text(registry.plugins().front().name());
  for (const Plugin& plugin : registry.plugins()) {
    const auto is_required = [](const antipode_parameter* each) {
      return (each->flags & ANTIPODE_REQUIRED) != 0;
    };
    if (plugin.kind() != kind || !plugin.needs().empty() || (needs_loss && !plugin.takes_loss()) ||
        std::ranges::any_of(plugin.parameters(), is_required) ||
        !std::ranges::all_of(abilities,
                             [&](const std::string& ability) { return plugin.can(ability); })) {
      continue;
    }
    if (chosen == nullptr || plugin.parameters().size() <= chosen->parameters().size())
      chosen = &plugin;
  }
  if (chosen == nullptr) {
    throw std::runtime_error(
        fmt::format("no {} has {}: correct `needs`, or add such a plugin with --plugins",
                    kind_name(kind), fmt::join(abilities, ", ")));
  }
  return json_text(chosen->name());
}

template <class Choose>
Dataset dataset_by_rule(uint32_t users, uint32_t items, Choose choose) {
  Dataset dataset;
  for (User user = 0; user < users; ++user) {
    for (Item item = 0; item < items; ++item) {
      if (Lists* part = choose(dataset, user, item)) part->values.push_back(item);
    }
    for (Lists* part : {&dataset.train, &dataset.validation.items, &dataset.test.items}) {
      part->offsets.push_back(part->values.size());
    }
  }
  dataset.train_by_item = transposed(dataset.train, items);
  // For a sampler that asks: two of three users dislike their last candidate.
  const Graph graph = dataset.graph();
  for (User user = 0; user < users; ++user) {
    if (user % 3 > 0 && graph.candidates(user) > 0)
      dataset.dislikes.values.push_back(graph.candidate(user, graph.candidates(user) - 1));
    dataset.dislikes.offsets.push_back(dataset.dislikes.values.size());
  }
  for (const Item item : dataset.train.values) dataset.train_times.push_back(item % 17);
  dataset.validation.cold_items = dataset.test.cold_items = std::vector<uint32_t>(users);
  return dataset;
}

}  // namespace

Subject::Subject(const CheckRequest& request)
    : registry_(request.folders, {load_plugin(request.library)}) {
  std::vector<std::string> overrides;
  const bool is_loss = plugin().kind() == Kind::loss;
  if (is_loss) overrides.push_back("model.loss=" + json_text(plugin().name()));
  for (const std::string& setting : request.settings) {
    overrides.push_back(
        fmt::format("{}.{}", kind_name(is_loss ? Kind::model : plugin().kind()), setting));
  }
  std::string file;
  if (plugin().can(ANTIPODE_PARSE)) {
    has_data_ = std::ranges::any_of(
        request.settings, [](const std::string& each) { return each.starts_with("path="); });
    file = ", path = " +
           json_text(plugin().build.path.string());  // planning asks for one; it is never read
  }
  std::vector<std::string> of_model = plugin().needs();
  of_model.emplace_back(ANTIPODE_TRAIN);
  for (const antipode_parameter* parameter : plugin().parameters()) {
    if (parameter->need != nullptr && parameter->need != std::string_view(ANTIPODE_PROBABILITIES))
      of_model.emplace_back(parameter->need);
  }
  const std::string text = fmt::format(
      "name = 'check'\ndataset = [{{plugin = {}{}}}]\nmodel = [{{plugin = {}}}]\nsampler = "
      "[{{plugin = {}}}]\n"
      "train = {{batch_size = 256, epochs = 3}}\neval = {{metrics = ['recall@10'], select = "
      "'last', every = 1}}",
      plugin_for_check(registry_, Kind::dataset, {ANTIPODE_GENERATE}), file,
      plugin_for_check(registry_, Kind::model, of_model),
      plugin_for_check(registry_, Kind::sampler, {}));
  plan_ = make_plan({std::filesystem::current_path() / "its settings", text, overrides}, registry_);
  if (plan_.cells.size() > 1) throw InputError("--set gives an axis: check one value at a time");
  if (run().sampler && !plan_.notes.empty()) throw InputError(plan_.notes.front());
}

Dataset planted_dataset() {
  constexpr uint32_t users = 240;
  constexpr uint32_t items = 320;
  Random random = random_stream(0, "planted").at(0);
  return dataset_by_rule(users, items, [&](Dataset& dataset, User user, Item item) -> Lists* {
    if (item % users == user) return &dataset.train;
    const double chance = (item % 4 == user % 4 ? 12.0 : 0.3) / (12 + item / 2.0);
    if (random.uniform() >= chance) return nullptr;
    return random.below(5) == 0 ? &dataset.test.items : &dataset.train;
  });
}

Dataset saturated_dataset() {
  return dataset_by_rule(8, 3000, [](Dataset& dataset, User user, Item item) {
    return user > 0 && item == 400 * user ? nullptr : &dataset.train;
  });
}

}  // namespace antipode::host
