#pragma once

#include <cstddef>

namespace antipode::kernels {

// Turns the rows [A | B] into [U | U⁻ᵀ B], where A is `size` × `size` and symmetric, U is upper
// triangular, and A = UᵀU. What it leaves below U's diagonal has no meaning. `width` is a multiple
// of line_floats. It runs on the calling thread.
//
// Returns false, with the rows spoilt, if A is not positive definite in single precision.
[[nodiscard]] bool cholesky(float* rows, size_t size, size_t width);

}  // namespace antipode::kernels
