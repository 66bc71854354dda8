// An entry is a file NAME.measure: its bytes, the CPU seconds that it took to fill, and the digest
// of its name and those two.
#include "host/plugins/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>
#include <vector>

#include "host/system/cpu_clock.hpp"
#include "host/system/digest.hpp"
#include "host/system/files.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

constexpr const char* entry_extension = ".measure";
constexpr const char* partial_extension = ".filling";
constexpr const char* lock_extension = ".lock";

std::shared_ptr<std::byte> map_file(const FileDescriptor& file, uint64_t size, int protection) {
  void* bytes = mmap(nullptr, size, protection, MAP_SHARED, file.number(), 0);
  if (bytes == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(bytes), [size](std::byte* mapped) { munmap(mapped, size); }};
}

std::string seal(const std::string& name, const std::byte* bytes, uint64_t length) {
  return Digest().add(name).add_bytes({bytes, length}).hex();
}

constexpr uint64_t trailer_bytes = sizeof(double) + Digest::hex_length;

CacheEntry map_if_sound(const fs::path& path, uint64_t length) {
  const uint64_t size = length + trailer_bytes;
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0 || status.st_size != static_cast<off_t>(size)) {
    return {};
  }
  CacheEntry entry{map_file(file, size, PROT_READ)};
  const std::byte* bytes = entry.bytes.get();
  const uint64_t sealed = size - Digest::hex_length;
  if (bytes == nullptr || std::memcmp(seal(path.stem(), bytes, sealed).data(), bytes + sealed,
                                      Digest::hex_length) != 0) {
    return {};
  }
  std::memcpy(&entry.spared_cpu_s, bytes + length, sizeof(double));
  futimens(file.number(), nullptr);  // eviction goes by the last use
  return entry;
}

FileDescriptor open_lock(fs::path entry) {
  return FileDescriptor(
      open(entry.replace_extension(lock_extension).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
}

bool try_lock(const FileDescriptor& lock) {
  // A file system without locks fills twice at worst.
  return flock(lock.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

// Removes the least recently used entries, and what dead processes left half filled. A process
// that has one of them mapped keeps its bytes.
bool make_room(const Limits& limits, uint64_t wanted) {
  struct Entry {
    fs::file_time_type used;
    uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  uint64_t total = wanted;
  std::error_code gone;
  for (const fs::directory_entry& file : fs::directory_iterator(limits.cache_folder, gone)) {
    const bool partial = file.path().extension() == partial_extension;
    if (!partial && file.path().extension() != entry_extension) continue;
    if (partial && try_lock(open_lock(file.path())) && fs::remove(file.path(), gone)) continue;
    const Entry entry{file.last_write_time(gone), file.file_size(gone), file.path()};
    if (gone) continue;
    total += entry.size;
    if (!partial) entries.push_back(entry);
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total > limits.cache_bytes && fs::remove(entry.path, gone)) total -= entry.size;
  }
  return total <= limits.cache_bytes;
}

MappedBytes fill_entry(const Limits& limits, const fs::path& path, uint64_t length,
                       const std::function<void(std::byte*)>& fill) {
  const uint64_t size = length + trailer_bytes;
  const fs::path partial = fs::path(path).replace_extension(partial_extension);
  std::error_code ignored;
  fs::remove(path, ignored);
  fs::remove(partial, ignored);
  if (!make_room(limits, size)) return nullptr;

  const FileDescriptor file(open(partial.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) return nullptr;
  const std::shared_ptr<void> remove_partial(nullptr, [&](void*) { fs::remove(partial, ignored); });
  // Reserved first: a full disk under a mapping would be a SIGBUS.
  if (posix_fallocate(file.number(), 0, static_cast<off_t>(size)) != 0) return nullptr;
  auto bytes = map_file(file, size, PROT_READ | PROT_WRITE);
  if (!bytes) return nullptr;
  const double before = work_cpu_seconds();
  fill(bytes.get());
  const double cost = work_cpu_seconds() - before;
  std::memcpy(bytes.get() + length, &cost, sizeof cost);
  const uint64_t sealed = size - Digest::hex_length;
  std::memcpy(bytes.get() + sealed, seal(path.stem(), bytes.get(), sealed).data(),
              Digest::hex_length);
  mprotect(bytes.get(), size, PROT_READ);
  fs::rename(partial, path, ignored);
  return bytes;
}

}  // namespace

CacheEntry open_cache_entry(const Limits& limits, const std::string& name, uint64_t length,
                            const std::function<void(std::byte*)>& fill,
                            const std::function<void()>& while_waiting) {
  if (length > limits.cache_bytes || length + trailer_bytes > limits.cache_bytes) return {};
  const fs::path path = limits.cache_folder / (name + entry_extension);
  if (CacheEntry entry = map_if_sound(path, length); entry.bytes) return entry;

  std::error_code ignored;
  fs::create_directories(limits.cache_folder, ignored);
  const FileDescriptor lock = open_lock(path);
  if (!lock) return {};
  while (!try_lock(lock)) {
    while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (CacheEntry entry = map_if_sound(path, length); entry.bytes) return entry;
  return {fill_entry(limits, path, length, fill)};
}

}  // namespace antipode::host
