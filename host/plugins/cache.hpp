#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "host/plugins/runtime.hpp"

namespace antipode::host {

using MappedBytes = std::shared_ptr<const std::byte>;

struct CacheEntry {
  MappedBytes bytes;        // null if there is no room for it
  double spared_cpu_s = 0;  // what it cost to fill, unless this call has filled it
};

// Maps the cache entry with this digest as its name, which `fill` writes first if it is missing or
// damaged. Of several processes, one fills and the others wait.
// `while_waiting` is called now and then, and may throw to give up.
CacheEntry open_cache_entry(const Limits& limits, const std::string& name, uint64_t length,
                            const std::function<void(std::byte*)>& fill,
                            const std::function<void()>& while_waiting);

}  // namespace antipode::host
