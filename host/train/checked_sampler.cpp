#include "host/train/checked_sampler.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "host/plugins/view_of.hpp"
#include "host/system/binary.hpp"
#include "host/system/random.hpp"

namespace antipode::host {
namespace {

constexpr size_t most_negatives_in_batch = size_t{1} << 28U;

}  // namespace

CheckedSampler::CheckedSampler(const Configured& sampler, const Dataset& dataset, uint64_t seed,
                               const Runtime& runtime, const Instance* model)
    : graph_(dataset.graph()),
      pairs_(graph_),
      runtime_(runtime),
      model_(model),
      instance_(sampler, runtime, context_for(*sampler.plugin, dataset, seed)),
      table_(*instance_.table<antipode_draw>(ANTIPODE_DRAW)),
      needs_(sampler.needs()) {}

InstanceContext CheckedSampler::context_for(const Plugin& plugin, const Dataset& dataset,
                                            uint64_t seed) {
  InstanceContext context{
      seed, &graph_.abi(), dataset.train_digest, model_,
      [this, &dataset, seed](const std::string& parameter, const Configured& proposal) {
        return start_proposal(parameter, proposal, dataset, seed);
      }};
  if (plugin.can(ANTIPODE_WITH_DISLIKES) && dataset.dislikes.size() > 0) {
    context.dislike_offsets = dataset.dislikes.offsets.data();
    context.dislike_items = dataset.dislikes.values.data();
    context.graph_digest += dataset.dislikes_digest;
  }
  if (plugin.can(ANTIPODE_WITH_TIMES) && !dataset.train_times.empty()) {
    context.times = dataset.train_times.data();
    context.graph_digest += dataset.times_digest;
  }
  return context;
}

const antipode_proposal* CheckedSampler::start_proposal(const std::string& parameter,
                                                        const Configured& proposal,
                                                        const Dataset& dataset, uint64_t seed) {
  // A seed of its own, or it would share streams with the sampler that it serves.
  CheckedSampler& started = *proposals_.emplace_back(std::make_unique<CheckedSampler>(
      proposal, dataset, stream_key(seed, parameter.c_str()), runtime_, nullptr));
  started.as_proposal_ = {
      sizeof(antipode_proposal), &started,
      [](void* context, const antipode_batch* batch, uint32_t* items) {
        return guarded(
            [&] { static_cast<CheckedSampler*>(context)->propose(Batch::from(*batch), items); });
      },
      nullptr};
  if (proposal.plugin->can(ANTIPODE_PROBABILITIES)) {
    started.as_proposal_.log_probabilities = [](void* context, const User* users, uint64_t count,
                                                const Item* items, uint32_t width, float* logs) {
      return guarded([&] {
        static_cast<CheckedSampler*>(context)->log_probabilities({users, count},
                                                                 {items, count * width}, logs);
      });
    };
  }
  return &started.as_proposal_;
}

void CheckedSampler::propose(const Batch& batch, Item* items) {
  for (const User user : batch.users) {
    if (user >= graph_.users() || graph_.candidates(user) == 0) {
      throw Error(fmt::format("it asked its proposal about user {}, who has no candidates", user));
    }
  }
  draw(batch);
  std::ranges::copy(items_, items);
}

void CheckedSampler::log_probabilities(std::span<const User> users, std::span<const Item> items,
                                       float* logs) const {
  if (items.empty()) return;
  if (std::ranges::max(users) >= graph_.users() || std::ranges::max(items) >= graph_.items())
    throw Error("it asked its proposal about a user or an item that is out of range");
  instance_.check(instance_.table<antipode_probabilities>(ANTIPODE_PROBABILITIES)
                      ->log_probabilities(instance_.handle(), users.data(), users.size(),
                                          items.data(), items.size() / users.size(), logs));
}

bool CheckedSampler::needs(const char* ability) const {
  return std::ranges::count(needs_, ability) > 0;
}

Layout CheckedSampler::checked_layout(const Batch& batch) const {
  Layout layout{ANTIPODE_FORM_ITEMS, batch.negatives};
  if (table_.layout != nullptr) {
    const antipode_batch examples = batch.abi();
    instance_.check(table_.layout(instance_.handle(), &examples, &layout));
    if (needs_.empty() && (layout.form != ANTIPODE_FORM_ITEMS || layout.width != batch.negatives)) {
      instance_.fail("a sampler with no `needs` gives plain items, as many as are asked for");
    }
  }
  constexpr std::array abilities{"", ANTIPODE_WEIGHTED_NEGATIVES, ANTIPODE_SHARED_NEGATIVES,
                                 ANTIPODE_VECTOR_NEGATIVES};
  if (layout.form >= abilities.size()) instance_.fail("its layout has an unknown form");
  if (layout.form != ANTIPODE_FORM_ITEMS && !needs(abilities[layout.form])) {
    instance_.fail(fmt::format("its negatives need '{}' in `needs`", abilities[layout.form]));
  }
  if (layout.form == ANTIPODE_FORM_VECTORS && table_.backward == nullptr) {
    instance_.fail("it builds vectors, but has no `backward`");
  }
  const size_t count = count_negatives(batch, layout);
  if (layout.width == 0 || count > most_negatives_in_batch) {
    instance_.fail(fmt::format("it has {} negatives in a batch, and must have from 1 to {}", count,
                               most_negatives_in_batch));
  }
  return layout;
}

const Negatives& CheckedSampler::draw(const Batch& batch) {
  const Layout layout = checked_layout(batch);
  const size_t count = count_negatives(batch, layout);
  negatives_ = item_negatives(nullptr, 0);
  negatives_.layout = layout;
  if (layout.form == ANTIPODE_FORM_VECTORS) {
    const size_t dim = view_of(*model_).shape().dim;
    floats_.assign(2 * count * dim, 0);
    negatives_.vectors = floats_.data();
    negatives_.base_vectors = floats_.data() + count * dim;
  } else {
    items_.assign(count, ANTIPODE_NO_ITEM);  // so that one left unwritten is caught
    negatives_.items = items_.data();
  }
  if (layout.form == ANTIPODE_FORM_WEIGHTED) {
    floats_.assign(count, 0);
    negatives_.weights = floats_.data();
  }
  lend_adjustments(batch);
  const antipode_batch examples = batch.abi();
  instance_.check(table_.draw(instance_.handle(), &examples, &negatives_));
  if (negatives_.items != nullptr) check_items(batch);
  if (negatives_.weights != nullptr) check_weights(batch);
  check_adjustments();
  return negatives_;
}

void CheckedSampler::lend_adjustments(const Batch& batch) {
  if (needs(ANTIPODE_OFFSETS)) {
    offsets_.assign(count_negatives(batch, negatives_.layout), 0);
    negatives_.offsets = offsets_.data();
    example_offsets_.assign(negatives_.layout.form == ANTIPODE_FORM_SHARED ? batch.size() : 0, {});
    negatives_.example_offsets = example_offsets_.empty() ? nullptr : example_offsets_.data();
  }
  if (needs(ANTIPODE_EXAMPLE_WEIGHTS)) {
    example_weights_.assign(batch.size(), 1);
    negatives_.example_weights = example_weights_.data();
  }
}

void CheckedSampler::check_adjustments() const {
  const auto check_offsets = [&](const float* offsets, size_t count) {
    if (!(Eigen::ArrayXf::Map(offsets, count) <= ANTIPODE_GREATEST_OFFSET).all())
      instance_.fail(fmt::format("an offset is above {}, or no number", ANTIPODE_GREATEST_OFFSET));
  };
  check_offsets(offsets_.data(), offsets_.size());
  for (const antipode_item_offsets& own : example_offsets_) {
    check_offsets(own.offsets, own.count);
    if (own.count > 0 && std::ranges::max(std::span(own.items, own.count)) >= graph_.items())
      instance_.fail("it has an offset for an item that is out of range");
  }
  if (!std::ranges::all_of(example_weights_,
                           [](float weight) { return weight >= 0 && std::isfinite(weight); }))
    instance_.fail("an example's weight is negative, or no finite number");
}

void CheckedSampler::check_items(const Batch& batch) const {
  if (const Item greatest = std::ranges::max(items_); greatest >= graph_.items()) {
    instance_.fail(greatest == ANTIPODE_NO_ITEM
                       ? "it left a negative unwritten"
                       : fmt::format("it returned item {}, out of range: there are {} items",
                                     greatest, graph_.items()));
  }
  if (negatives_.layout.form == ANTIPODE_FORM_SHARED) return;
  const size_t width = negatives_.layout.width;
  const size_t grain = std::max<size_t>(1, 4096 / width);
  runtime_.pool.parallel_for((batch.size() + grain - 1) / grain, [&](size_t range) {
    for (size_t n = range * grain; n < std::min(batch.size(), (range + 1) * grain); ++n) {
      for (const Item item : std::span(&items_[n * width], width)) {
        if (!pairs_.has(batch.users[n], item)) continue;
        instance_.fail(fmt::format("it returned item {} for user {}, which is a training positive",
                                   item, batch.users[n]));
      }
    }
  });
}

void CheckedSampler::check_weights(const Batch& batch) const {
  const size_t width = negatives_.layout.width;
  for (size_t n = 0; n < batch.size(); ++n) {
    double sum = 0;
    for (const float weight : std::span(&floats_[n * width], width))
      sum += weight < 0 ? NAN : weight;
    if (!(std::abs(sum - 1) < 1e-3)) {
      instance_.fail("an example's weights are negative, or do not sum to 1");
    }
  }
}

bool CheckedSampler::has_gradient() const {
  return negatives_.layout.form == ANTIPODE_FORM_VECTORS || table_.own_loss != nullptr;
}

double CheckedSampler::backward(const Batch& batch) {
  const antipode_batch examples = batch.abi();
  if (negatives_.layout.form == ANTIPODE_FORM_VECTORS)
    instance_.check(table_.backward(instance_.handle(), &examples, &negatives_));
  double loss = 0;
  if (table_.own_loss != nullptr)
    instance_.check(table_.own_loss(instance_.handle(), &examples, &loss));
  return loss;
}

void CheckedSampler::save(std::string& append_to) const {
  append_binary(append_to, instance_.save(Scope::all));
  for (const auto& proposal : proposals_) proposal->save(append_to);
}

void CheckedSampler::load(std::string_view& bytes) {
  std::string state;
  take_binary(bytes, state);
  instance_.load(Scope::all, state);
  for (const auto& proposal : proposals_) proposal->load(bytes);
}

}  // namespace antipode::host
