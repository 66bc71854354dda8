#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace antipode {

// The message is the cause alone.
class NpzError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The values of an .npy file, in the order stored. All faults throw NpzError.
class Array {
 public:
  Array(std::string name, std::string file);

  size_t size() const { return size_; }

  // Of whole numbers: the one at `place`, which has to be below `end`.
  uint64_t index(size_t place, uint64_t end) const;
  double number(size_t place) const;
  // Of one ASCII text.
  std::string text() const;

 private:
  void read_type(std::string_view type);
  void read_shape(std::string_view shape);
  uint64_t bits(size_t place) const;
  [[noreturn]] void fail(std::string_view fault) const;

  std::string name_;
  std::string file_;
  size_t start_ = 0;  // of the values
  size_t size_ = 1;
  size_t width_ = 0;  // of a value, in bytes
  char kind_ = 0;     // NumPy's letter
  bool big_endian_ = false;
};

}  // namespace antipode
