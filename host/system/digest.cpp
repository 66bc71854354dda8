#include "host/system/digest.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "host/system/files.hpp"

namespace antipode::host {

Digest::Digest() : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  XXH3_128bits_reset(state_.get());
}

Digest& Digest::add_bytes(std::span<const std::byte> bytes) {
  const uint64_t length = bytes.size();
  XXH3_128bits_update(state_.get(), &length, sizeof length);
  XXH3_128bits_update(state_.get(), bytes.data(), length);
  return *this;
}

std::string Digest::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string file_digest(const std::filesystem::path& path) {
  return Digest().add(read_file(path)).hex();
}

}  // namespace antipode::host
