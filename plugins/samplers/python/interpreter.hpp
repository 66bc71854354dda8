#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace antipode::python {

// Python gets a copy, as `bytes`, so that it may keep what it is given.
using Argument = std::variant<uint64_t, std::span<const std::byte>>;

template <class Values>
Argument bytes_of(const Values& values) {
  return std::as_bytes(std::span(values));
}

// An instance of bridge.py's Bridge. Any thread may call it. A Python exception becomes an Error
// with its traceback.
class Bridge {
 public:
  explicit Bridge(std::initializer_list<Argument> arguments);
  Bridge(const Bridge&) = delete;
  Bridge& operator=(const Bridge&) = delete;
  ~Bridge();

  // Each method returns `bytes`.
  std::string call(const char* method, std::initializer_list<Argument> arguments = {}) const;

 private:
  void* object_;
};

}  // namespace antipode::python
