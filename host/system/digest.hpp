#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace antipode::host {

// A 128-bit hash of a sequence of fields. Each field's length is hashed too, so no two sequences
// run together.
class Digest {
 public:
  Digest();

  Digest& add_bytes(std::span<const std::byte> bytes);
  Digest& add(std::string_view text) { return add_values(text); }
  template <class Values>
  Digest& add_values(const Values& values) {
    return add_bytes(std::as_bytes(std::span(values)));
  }

  static constexpr size_t hex_length = 32;
  std::string hex() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

// Throws InputError if the file cannot be read.
std::string file_digest(const std::filesystem::path& path);

}  // namespace antipode::host
