// Streams of bytes: a data file, or a plugin's saved state.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "antipode/abi.h"
#include "antipode/error.hpp"

namespace antipode {

class Writer {
 public:
  explicit Writer(const antipode_writer& writer) : writer_(writer) {}

  template <class Values>
  void write_all(const Values& values) const {
    const auto bytes = std::as_bytes(std::span(values));
    throw_if(writer_.write(writer_.context, bytes.data(), bytes.size()));
  }
  template <class T>
  void write(const T& value) const {
    write_all(std::span(&value, 1));
  }

  const antipode_writer& abi() const { return writer_; }

 private:
  antipode_writer writer_;
};

class Reader {
 public:
  explicit Reader(const antipode_reader& reader) : reader_(reader) {}

  // Returns the number of bytes read, which is below `capacity` only at the end.
  size_t read_some(void* bytes, size_t capacity) const {
    uint64_t length = 0;
    throw_if(reader_.read(reader_.context, bytes, capacity, &length));
    return length;
  }
  template <class Values>
  void read_all(Values&& values) const {
    const auto bytes = std::as_writable_bytes(std::span(values));
    if (read_some(bytes.data(), bytes.size()) != bytes.size())
      throw Error("saved state is cut off");
  }
  std::string read_rest() const {
    constexpr size_t chunk = 1U << 16U;
    std::string rest;
    for (size_t length = chunk; length == chunk;) {
      rest.resize(rest.size() + chunk);
      length = read_some(&rest[rest.size() - chunk], chunk);
      rest.resize(rest.size() - chunk + length);
    }
    return rest;
  }
  template <class T>
  T read() const {
    T value{};
    read_all(std::span(&value, 1));
    return value;
  }

  const antipode_reader& abi() const { return reader_; }

 private:
  antipode_reader reader_;
};

}  // namespace antipode
