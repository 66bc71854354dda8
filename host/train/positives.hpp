#pragma once

#include <cstdint>
#include <vector>

#include "antipode/graph.hpp"
#include "host/system/threads.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

struct Example {
  User user;
  Item item;
};

// The same for every epoch.
size_t examples_in_epoch(const Graph& graph, const TrainSpec& train);

// An epoch's examples, in random order. They depend on no sampler or model.
std::vector<Example> draw_positives(const Graph& graph, const TrainSpec& train, uint64_t seed,
                                    uint32_t epoch, const ThreadPool& pool);

}  // namespace antipode::host
