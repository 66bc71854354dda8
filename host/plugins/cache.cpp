// An entry is a file NAME.measure: its bytes, then the digest of its name and bytes.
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

MappedBytes map_if_sound(const fs::path& path, uint64_t length) {
  const uint64_t size = length + Digest::hex_length;
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0 || status.st_size != static_cast<off_t>(size)) {
    return nullptr;
  }
  MappedBytes bytes = map_file(file, size, PROT_READ);
  if (!bytes || std::memcmp(seal(path.stem(), bytes.get(), length).data(), bytes.get() + length,
                            Digest::hex_length) != 0) {
    return nullptr;
  }
  futimens(file.number(), nullptr);  // eviction goes by the last use
  return bytes;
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
  const uint64_t size = length + Digest::hex_length;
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
  const auto bytes = map_file(file, size, PROT_READ | PROT_WRITE);
  if (!bytes) return nullptr;
  fill(bytes.get());
  std::memcpy(bytes.get() + length, seal(path.stem(), bytes.get(), length).data(),
              Digest::hex_length);
  mprotect(bytes.get(), size, PROT_READ);
  fs::rename(partial, path, ignored);
  return bytes;
}

}  // namespace

MappedBytes open_cache_entry(const Limits& limits, const std::string& name, uint64_t length,
                             const std::function<void(std::byte*)>& fill,
                             const std::function<void()>& while_waiting) {
  if (length > limits.cache_bytes || length + Digest::hex_length > limits.cache_bytes) {
    return nullptr;
  }
  const fs::path path = limits.cache_folder / (name + entry_extension);
  if (MappedBytes bytes = map_if_sound(path, length)) return bytes;

  std::error_code ignored;
  fs::create_directories(limits.cache_folder, ignored);
  const FileDescriptor lock = open_lock(path);
  if (!lock) return nullptr;
  while (!try_lock(lock)) {
    while_waiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  if (MappedBytes bytes = map_if_sound(path, length)) return bytes;
  return fill_entry(limits, path, length, fill);
}

}  // namespace antipode::host
