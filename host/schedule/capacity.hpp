#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "host/experiment/run_list.hpp"
#include "host/process/machine.hpp"

namespace antipode::host {

// How many workers run at once, and with how many threads. With one thread each no core waits for
// another, so a worker gets more only where cores would otherwise be idle.
struct Capacity {
  Allowance allowed;
  std::optional<uint32_t> jobs;  // as the user gave them
  std::optional<uint32_t> threads;

  size_t most_workers(double bytes_each) const;
  uint32_t threads_of(size_t worker, size_t workers) const;
  // For work that the others wait for.
  uint32_t all_threads() const;
};

// What a run on this data is taken to need until one has shown more.
double likely_peak_bytes(const DataFacts& data);

}  // namespace antipode::host
