// Values as bytes, for checkpoints and for messages between processes. A struct lists its members
// in `serialize`. Numbers are copied as they are, and a sequence follows its 64-bit length.
#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/common.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <filesystem>
#include <istream>
#include <ostream>
#include <string>
#include <string_view>

namespace antipode::host {

namespace detail {

struct AppendingBuffer : std::streambuf {
  explicit AppendingBuffer(std::string& target) : bytes(target) {}
  std::streamsize xsputn(const char* more, std::streamsize length) override {
    bytes.append(more, static_cast<size_t>(length));
    return length;
  }
  std::string& bytes;
};

struct ConsumingBuffer : std::streambuf {
  explicit ConsumingBuffer(std::string_view& source) : rest(source) {}
  std::streamsize xsgetn(char* bytes, std::streamsize capacity) override {
    const size_t length = rest.copy(bytes, static_cast<size_t>(capacity));
    rest.remove_prefix(length);
    return static_cast<std::streamsize>(length);
  }
  std::string_view& rest;
};

}  // namespace detail

template <class... Values>
void write_binary(std::ostream& stream, const Values&... values) {
  cereal::BinaryOutputArchive archive(stream);
  archive(values...);
}

template <class... Values>
void read_binary(std::istream& stream, Values&... values) {
  cereal::BinaryInputArchive archive(stream);
  archive(values...);
}

template <class... Values>
void append_binary(std::string& bytes, const Values&... values) {
  detail::AppendingBuffer buffer(bytes);
  std::ostream stream(&buffer);
  write_binary(stream, values...);
}

// Moves `bytes` past what it reads.
template <class... Values>
void take_binary(std::string_view& bytes, Values&... values) {
  detail::ConsumingBuffer buffer(bytes);
  std::istream stream(&buffer);
  read_binary(stream, values...);
}

template <class Value>
std::string to_binary(const Value& value) {
  std::string bytes;
  append_binary(bytes, value);
  return bytes;
}

template <class Value>
Value from_binary(std::string_view bytes) {
  Value value{};
  take_binary(bytes, value);
  return value;
}

}  // namespace antipode::host

namespace cereal {

template <class Archive, std::same_as<std::filesystem::path> Path>
void save(Archive& archive, const Path& path) {
  archive(path.native());
}

template <class Archive, std::same_as<std::filesystem::path> Path>
void load(Archive& archive, Path& path) {
  std::string text;
  archive(text);
  path = text;
}

}  // namespace cereal
