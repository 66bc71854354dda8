// A step takes a random number for each entry of each layer, too many for the host's streams. So a
// stream gives only a key for each layer, and the numbers are hashes, which vectorise.
#pragma once

#include <cstdint>
#include <span>

namespace antipode::encoder {

// The finaliser of MurmurHash3.
inline uint32_t mixed_bits(uint32_t bits) {
  bits = (bits ^ (bits >> 16U)) * 0x85EBCA6BU;
  bits = (bits ^ (bits >> 13U)) * 0xC2B2AE35U;
  return bits ^ (bits >> 16U);
}

inline uint32_t noise_seed(uint32_t key, uint32_t node) {
  return mixed_bits(key + mixed_bits(node));
}

// An entry of ω, times 2^24: an odd number below that.
inline float noise_entry(uint32_t seed, uint32_t column) {
  return static_cast<float>(
      static_cast<int32_t>((mixed_bits(seed + column * 0x9E3779B9U) >> 8U) | 1U));
}

// For the nodes from `first` on: the seed, and one over the length of the first `dim` entries.
void noise_lengths(uint32_t key, uint32_t first, uint32_t dim, std::span<uint32_t> seeds,
                   float* inverse_lengths);

}  // namespace antipode::encoder
