#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "host/plugins/runtime.hpp"

namespace antipode::host {

using MappedBytes = std::shared_ptr<const std::byte>;

// Maps the cache entry with this digest as its name, which `fill` writes first if it is missing or
// damaged. Of several processes, one fills and the others wait. Null if there is no room for it.
// `while_waiting` is called now and then, and may throw to give up.
MappedBytes open_cache_entry(const Limits& limits, const std::string& name, uint64_t length,
                             const std::function<void(std::byte*)>& fill,
                             const std::function<void()>& while_waiting);

}  // namespace antipode::host
