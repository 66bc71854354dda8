#include "host/plugins/services.hpp"

#include <mutex>

#include "antipode/error.hpp"
#include "antipode/kernels/instruction_set.hpp"
#include "host/system/digest.hpp"
#include "host/system/random.hpp"

namespace antipode::host {
namespace {

std::mutex callback_mutex;

Services& services(void* context) { return *static_cast<Services*>(context); }

template <StreamOwner asker>
uint64_t plugin_stream_key(uint64_t seed, const char* purpose) {
  return stream_key(seed, purpose, asker);
}

}  // namespace

Services::Services(const Runtime& runtime, Kind kind, uint64_t seed, std::string cache_scope)
    : runtime_(runtime),
      cache_scope_(std::move(cache_scope)),
      abi_{.size = sizeof abi_,
           .threads = runtime.pool.threads(),
           .worker = runtime.worker,
           .seed = seed,
           .memory_budget = runtime.limits.sampler_bytes,
           .context = this,
           .parallel_for =
               [](void* context, uint64_t count, antipode_task task, void* closure) {
                 return guarded([&] {
                   services(context).runtime_.pool.parallel_for(
                       count, [&](size_t index) { throw_if(task(closure, index)); });
                 });
               },
           .stream_key = kind == Kind::loss    ? plugin_stream_key<StreamOwner::loss>
                         : kind == Kind::model ? plugin_stream_key<StreamOwner::model>
                                               : plugin_stream_key<StreamOwner::sampler>,
           .random_words = random_words,
           .log =
               [](void* context, const char* line) {
                 const std::scoped_lock lock(callback_mutex);
                 guarded([&] { services(context).runtime_.log(line); });
               },
           .progress =
               [](void* context, const char* activity, uint64_t done, uint64_t total) {
                 return guarded([&] { services(context).progress(activity, done, total); });
               },
           .cached =
               [](void* context, const char* key, uint64_t length, antipode_cache_fill fill,
                  void* closure, const void** bytes) {
                 return guarded(
                     [&] { *bytes = services(context).cached(key, length, fill, closure); });
               },
           .original_path =
               [](void* context, const char* file) {
                 const auto& originals = services(context).originals_;
                 return originals.contains(file) ? originals.at(file).c_str() : file;
               }} {}

void Services::progress(const char* activity, uint64_t done, uint64_t total) {
  const std::scoped_lock lock(callback_mutex);
  if (!runtime_.progress(activity, done, total)) cancelled_ = true;
  if (cancelled_) throw Cancelled();
}

const void* Services::cached(const char* key, uint64_t length, antipode_cache_fill fill,
                             void* closure) {
  const CacheEntry entry = open_cache_entry(
      runtime_.limits, Digest().add(cache_scope_).add(kernels::instruction_set()).add(key).hex(),
      length,
      [&](std::byte* bytes) {
        runtime_.filling_cache([&] {
          abi_.threads = runtime_.pool.threads();
          throw_if(fill(closure, bytes));
        });
        abi_.threads = runtime_.pool.threads();
      },
      [&] { progress("waiting for another run to fill the cache", 0, 1); });
  runtime_.cached_cpu_s += entry.spared_cpu_s;
  return mapped_.emplace_back(entry.bytes).get();
}

}  // namespace antipode::host
