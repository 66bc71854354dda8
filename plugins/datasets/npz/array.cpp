#include "plugins/datasets/npz/array.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

uint64_t unsigned_value(std::string_view bytes, bool big_endian) {
  uint64_t value = 0;
  for (size_t n = 0; n < bytes.size(); ++n) {
    value = value << 8U | static_cast<unsigned char>(bytes[big_endian ? n : bytes.size() - 1 - n]);
  }
  return value;
}

// The header is a Python dict: {'descr': '<i4', 'fortran_order': False, 'shape': (3,), }
std::optional<std::string_view> header_value(std::string_view header, std::string_view key,
                                             char open, char close) {
  const size_t place = header.find(key);
  if (place == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trimmed(header.substr(place + key.size()));
  const size_t end = rest.find(close, 1);
  if (!rest.starts_with(open) || end == std::string_view::npos) return std::nullopt;
  return rest.substr(1, end - 1);
}

std::optional<uint32_t> small_number(std::string_view text) {
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return value;
}

}  // namespace

Array::Array(std::string name, std::string file) : name_(std::move(name)), file_(std::move(file)) {
  const std::string_view bytes = file_;
  constexpr size_t length_at = 8;  // after the signature and the version
  if (!bytes.starts_with("\x93NUMPY") || bytes.size() < length_at + 4) fail("is no NumPy array");
  const size_t header_at = length_at + (bytes[6] == 1 ? 2 : 4);
  start_ = header_at + unsigned_value(bytes.substr(length_at, header_at - length_at), false);
  if (start_ > bytes.size()) fail("is cut off");
  const std::string_view header = bytes.substr(header_at, start_ - header_at);
  const auto type = header_value(header, "'descr':", '\'', '\'');
  const auto shape = header_value(header, "'shape':", '(', ')');
  if (!type || !shape) fail("is no plain array of numbers");
  read_type(*type);
  read_shape(*shape);
}

void Array::read_type(std::string_view type) {
  if (type.size() < 2) fail("has no type");
  big_endian_ = type[0] == '>';
  kind_ = type[1];
  if (kind_ == 'O') {
    fail(
        "holds pickled objects, which could run code and are never loaded. Save the matrix with "
        "scipy.sparse.save_npz");
  }
  width_ = size_t{small_number(type.substr(2)).value_or(0)} * (kind_ == 'U' ? 4 : 1);
  const bool whole =
      (kind_ == 'b' || kind_ == 'i' || kind_ == 'u') && std::has_single_bit(width_) && width_ <= 8;
  const bool real = kind_ == 'f' && (width_ == 4 || width_ == 8);
  const bool text = (kind_ == 'S' || kind_ == 'U') && width_ > 0;
  if (!whole && !real && !text) {
    fail(fmt::format("has the type {}. Convert the matrix with .astype('float32')", shown(type)));
  }
}

void Array::read_shape(std::string_view shape) {
  const size_t bytes = file_.size() - start_;
  Words lengths;
  split_words(shape, lengths, ",L");  // Python 2 wrote 3L
  if (lengths.size() > 1) fail("has more than one dimension");
  if (!lengths.empty()) size_ = small_number(lengths.front()).value_or(UINT32_MAX);
  if (bytes % width_ != 0 || bytes / width_ != size_) fail("has not the length that it declares");
}

uint64_t Array::bits(size_t place) const {
  if (kind_ == 'S' || kind_ == 'U') fail("holds text, not numbers");
  const uint64_t value =
      unsigned_value(std::string_view(file_).substr(start_ + place * width_, width_), big_endian_);
  const uint64_t sign = uint64_t{1} << (8 * width_ - 1);
  return kind_ == 'i' ? (value ^ sign) - sign : value;
}

uint64_t Array::index(size_t place, uint64_t end) const {
  if (kind_ != 'i' && kind_ != 'u') fail("does not hold whole numbers");
  const uint64_t value = bits(place);
  if (value >= end)
    fail(fmt::format("holds {} at place {}, which is out of range", number(place), place));
  return value;
}

double Array::number(size_t place) const {
  const uint64_t value = bits(place);
  if (kind_ == 'i') return static_cast<double>(static_cast<int64_t>(value));
  if (kind_ != 'f') return static_cast<double>(value);
  // By way of its shortest digits, a float32's 3.3 passes min_rating = 3.3.
  double real = std::bit_cast<double>(value);
  if (width_ == 4) {
    const auto single = std::bit_cast<float>(static_cast<uint32_t>(value));
    real = single;
    if (std::isfinite(single) && single != std::floor(single)) {
      const std::string digits = fmt::format("{}", single);
      std::from_chars(digits.data(), digits.data() + digits.size(), real);
    }
  }
  if (std::isinf(real)) fail(fmt::format("is infinite at place {}", place));
  return real;
}

std::string Array::text() const {
  std::string letters = file_.substr(start_);
  std::erase(letters, '\0');
  return letters;
}

void Array::fail(std::string_view fault) const {
  throw NpzError(fmt::format("its array {} {}", shown(name_), fault));
}

}  // namespace antipode
