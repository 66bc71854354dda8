#pragma once

#include <memory>
#include <string>
#include <vector>

#include "antipode/batch.hpp"
#include "host/data/dataset.hpp"
#include "host/plugins/instance.hpp"
#include "host/train/pair_filter.hpp"

namespace antipode::host {

// A sampler with its proposals and buffers. A negative that breaks the ABI's rules is a
// PluginError. The arguments outlive it.
class CheckedSampler {
 public:
  // `model` may be null for a static sampler.
  CheckedSampler(const Configured& sampler, const Dataset& dataset, uint64_t seed,
                 const Runtime& runtime, const Instance* model);

  // The buffers are good until the next draw.
  const Negatives& draw(const Batch& batch);
  // After the model's loss on the last draw, if it has a gradient. Returns the sampler's own loss.
  bool has_gradient() const;
  double backward(const Batch& batch);

  // For a static sampler that has ANTIPODE_PROBABILITIES.
  void log_probabilities(std::span<const User> users, std::span<const Item> items,
                         float* logs) const;

  // With the proposals' states.
  void save(std::string& append_to) const;
  void load(std::string_view& bytes);

 private:
  InstanceContext context_for(const Plugin& plugin, const Dataset& dataset, uint64_t seed);
  const antipode_proposal* start_proposal(const std::string& parameter, const Configured& proposal,
                                          const Dataset& dataset, uint64_t seed);
  void propose(const Batch& batch, Item* items);
  Layout checked_layout(const Batch& batch) const;
  void check_items(const Batch& batch) const;
  void check_weights(const Batch& batch) const;
  void lend_adjustments(const Batch& batch);
  void check_adjustments() const;
  bool needs(const char* ability) const;

  Graph graph_;
  PairFilter pairs_;
  const Runtime& runtime_;
  const Instance* model_;
  std::vector<std::unique_ptr<CheckedSampler>> proposals_;
  antipode_proposal as_proposal_{};
  Instance instance_;
  antipode_draw table_;
  std::vector<std::string> needs_;
  std::vector<Item> items_;
  std::vector<float> floats_;
  std::vector<float> offsets_;
  std::vector<antipode_item_offsets> example_offsets_;
  std::vector<float> example_weights_;
  Negatives negatives_{};
};

}  // namespace antipode::host
