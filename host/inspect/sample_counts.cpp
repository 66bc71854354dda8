#include "host/inspect/sample_counts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/data/load.hpp"
#include "host/experiment/params.hpp"
#include "host/system/input_error.hpp"
#include "host/text/row_printer.hpp"
#include "host/train/checked_sampler.hpp"

namespace antipode::host {
namespace {

struct StaticChoice {
  const Cell* cell;
  Params settings;  // the sampler's
};

std::vector<StaticChoice> static_choices(const Plan& plan) {
  std::vector<StaticChoice> choices;
  for (const Cell& cell : plan.cells) {
    if (cell.data != 0 || !cell.run.sampler || !cell.run.sampler->plugin->needs().empty()) continue;
    if (!choices.empty() && cell.run.seed != choices.front().cell->run.seed) continue;
    Params settings = params_of(flattened(cell.params), "sampler");
    if (std::ranges::none_of(choices, [&](const StaticChoice& earlier) {
          return earlier.cell->sampler_label == cell.sampler_label && earlier.settings == settings;
        })) {
      choices.push_back({&cell, std::move(settings)});
    }
  }
  return choices;
}

// The label, and the settings that part the choice from others with that label.
std::string choice_name(const StaticChoice& choice, const std::vector<StaticChoice>& all) {
  std::vector<const Params*> namesakes;
  for (const StaticChoice& other : all) {
    if (other.cell->sampler_label == choice.cell->sampler_label)
      namesakes.push_back(&other.settings);
  }
  const auto parting = assignments(choice.settings, varying_keys(namesakes), true);
  if (parting.empty()) return choice.cell->sampler_label;
  return fmt::format("{} ({})", choice.cell->sampler_label, fmt::join(parting, " "));
}

std::vector<int64_t> count_draws(CheckedSampler& sampler, const Graph& graph, User user,
                                 uint64_t draws) {
  const size_t batch_size = std::min<uint64_t>(draws, 1U << 16U);
  const std::vector<User> users(batch_size, user);
  std::vector<Item> positives(batch_size);
  std::vector<int64_t> counts(graph.items());
  const auto seen = graph.items_of(user);
  for (uint64_t first = 0; first < draws; first += batch_size) {
    const size_t count = std::min<uint64_t>(batch_size, draws - first);
    for (size_t n = 0; n < count; ++n) positives[n] = seen[(first + n) % seen.size()];
    const Batch batch{{users.data(), count}, {positives.data(), count}, 1, 0, first};
    for (const Item item : std::span(sampler.draw(batch).items, count)) ++counts[item];
  }
  return counts;
}

}  // namespace

void print_sample_counts(const Plan& plan, const std::string& user_id, uint64_t draws,
                         const std::string& format, const Runtime& runtime) {
  const std::vector<StaticChoice> choices = static_choices(plan);
  if (choices.empty()) {
    throw InputError(fmt::format(
        "the experiment has no sampler that works without a model on its first data set, '{}'",
        plan.data.front().label));
  }
  DatasetSpec source = plan.data.front().dataset;
  for (const StaticChoice& choice : choices) {
    source.with_dislikes |= choice.cell->run.sampler_can(ANTIPODE_WITH_DISLIKES);
    source.with_times |= choice.cell->run.sampler_can(ANTIPODE_WITH_TIMES);
  }
  const Dataset dataset = load_dataset(source, plan.data.front().split, runtime);
  const User user = find_user(dataset, user_id);
  if (dataset.graph().candidates(user) == 0) {
    throw InputError(
        fmt::format("user '{}' has a pair with every item, and so no negatives", user_id));
  }
  RowPrinter printer(format, {"sampler", "item", "count"});
  for (const StaticChoice& choice : choices) {
    const RunSpec& run = choice.cell->run;
    CheckedSampler sampler(*run.sampler, dataset, run.seed, runtime, nullptr);
    const std::vector<int64_t> counts = count_draws(sampler, dataset.graph(), user, draws);
    const std::string name = choice_name(choice, choices);
    for (Item item = 0; item < counts.size(); ++item) {
      if (counts[item] > 0) printer.add({name, dataset.item_ids[item], counts[item]});
    }
  }
  printer.finish();
}

}  // namespace antipode::host
