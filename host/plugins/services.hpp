#pragma once

#include <atomic>
#include <string>
#include <vector>

#include <map>
#include "antipode/abi.h"
#include "host/plugins/cache.hpp"
#include "host/plugins/plugin.hpp"
#include "host/plugins/runtime.hpp"

namespace antipode::host {

// The antipode_host of one plugin instance.
class Services {
 public:
  // Cache entries are shared by those with the same `cache_scope`.
  Services(const Runtime& runtime, Kind kind, uint64_t seed, std::string cache_scope);
  Services(const Services&) = delete;
  Services& operator=(const Services&) = delete;

  const antipode_host& abi() const { return abi_; }
  bool cancelled() const { return cancelled_; }
  void add_copy(const std::string& copy, const std::string& original) {
    originals_[copy] = original;
  }

 private:
  void progress(const char* activity, uint64_t done, uint64_t total);
  const void* cached(const char* key, uint64_t length, antipode_cache_fill fill, void* closure);

  const Runtime& runtime_;
  std::string cache_scope_;
  std::vector<MappedBytes> mapped_;
  std::map<std::string, std::string> originals_;
  std::atomic<bool> cancelled_ = false;
  antipode_host abi_;
};

}  // namespace antipode::host
