// Threaded products of matrices with many rows. Their widths are multiples of product_columns.
#pragma once

#include "antipode/host.hpp"
#include "antipode/matrix.hpp"

namespace antipode::kernels {

// rightᵀ left, over the first `size` columns of each. Both have one shape.
Eigen::MatrixXd inner_products(const Matrix& left, const Matrix& right, size_t size,
                               const Host& host);

// The first rotation.rows() of `columns`, times `rotation`. Both have one width.
Matrix rotated(const Matrix& columns, const Matrix& rotation, const Host& host);

}  // namespace antipode::kernels
