#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

#include "antipode/abi.h"

namespace antipode {

// The random numbers at one position of a stream. The distributions are written out because those
// of <random> differ between standard libraries.
class Random {
 public:
  using Source = decltype(antipode_host::random_words);

  Random(Source source, uint64_t key, uint64_t position)
      : source_(source), key_(key), position_(position) {}

  uint32_t word() {
    if (used_ == words_.size()) {
      source_(key_, position_, block_++, 1, words_.data());
      used_ = 0;
    }
    return words_[used_++];
  }

  // Many words at once. Their number is a multiple of 4.
  void fill(std::span<uint32_t> words) {
    source_(key_, position_, block_, words.size() / 4, words.data());
    block_ += words.size() / 4;
  }

  // Exactly uniform in [0, bound) (Lemire 2019).
  uint32_t below(uint32_t bound) {
    for (;;) {
      const uint64_t product = uint64_t{word()} * bound;
      const auto low = static_cast<uint32_t>(product);
      if (low >= bound || low >= (0U - bound) % bound) return static_cast<uint32_t>(product >> 32U);
    }
  }

  // Uniform in (0, 1).
  double uniform() {
    const uint64_t high = word();
    const uint64_t bits = (high << 20U) | (word() >> 12U);
    return (static_cast<double>(bits) + 0.5) * 0x1p-52;
  }

  // Standard normal (Box and Muller 1958).
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  // Moves a uniform choice of `count` values, in random order, to the front.
  template <class T>
  void choose(std::span<T> values, size_t count) {
    for (size_t n = 0; n < count; ++n) {
      std::swap(values[n], values[n + below(static_cast<uint32_t>(values.size() - n))]);
    }
  }

 private:
  Source source_;
  uint64_t key_;
  uint64_t position_;
  uint64_t block_ = 0;
  std::array<uint32_t, 4> words_{};
  size_t used_ = 4;
};

// Independent random numbers for each position. Key them by the piece of work, never by the
// thread, and the results repeat for any number of threads.
class Stream {
 public:
  Stream(Random::Source source, uint64_t key) : source_(source), key_(key) {}

  Random at(uint64_t position) const { return {source_, key_, position}; }

  // A stream of its own for each index, for work that two numbers identify.
  Stream branch(uint64_t index) const {
    std::array<uint32_t, 4> words{};
    source_(key_, index, UINT64_MAX, 1, words.data());
    return {source_, (uint64_t{words[0]} << 32U) | words[1]};
  }

 private:
  Random::Source source_;
  uint64_t key_;
};

}  // namespace antipode
