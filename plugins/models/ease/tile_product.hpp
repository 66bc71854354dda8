#pragma once

#include <cstddef>

namespace antipode {

// A tile is this many rows of as many floats. One stays in the second-level cache while two others
// pass through.
inline constexpr size_t tile_size = 288;

// out -= leftᵀ right, for three tiles. It runs on the calling thread.
void subtract_product(const float* left, const float* right, float* out);

}  // namespace antipode
