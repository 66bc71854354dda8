// Rows of floats, as they cross the ABI, seen through Eigen.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <cstdint>
#include <span>

#include "antipode/abi.h"

namespace antipode {

using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using MatrixMap = Eigen::Map<Matrix>;
using ConstMatrixMap = Eigen::Map<const Matrix>;

inline MatrixMap map_rows(float* values, size_t rows, size_t columns) {
  return {values, static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns)};
}
inline ConstMatrixMap map_rows(const float* values, size_t rows, size_t columns) {
  return {values, static_cast<Eigen::Index>(rows), static_cast<Eigen::Index>(columns)};
}

template <class Rows>
auto values_of(Rows& rows) {
  return std::span(rows.data(), static_cast<size_t>(rows.size()));
}

using Shape = antipode_shape;
inline constexpr int32_t final_layer = ANTIPODE_FINAL;

}  // namespace antipode
