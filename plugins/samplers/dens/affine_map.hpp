#pragma once

#include "antipode/bytes.hpp"
#include "antipode/matrix.hpp"
#include "antipode/random.hpp"

namespace antipode::dens {

using Rows = Eigen::Ref<const Matrix>;

// x W + b for each row x, trained by Adam. All rows have kernels::padded_columns(dim) values. Zeros
// in their padding keep the weights' padding at zero.
class AffineMap {
 public:
  // The first weights are uniform within ±1 / √dim, as in PyTorch.
  AffineMap(size_t dim, Random random);

  Matrix apply(const Rows& inputs) const;

  // From the gradient of the outputs, that of the inputs, and that of W with b below it.
  Matrix input_gradient(const Rows& of_outputs) const;
  static Matrix weight_gradient(const Rows& inputs, const Rows& of_outputs);

  void descend(const Matrix& gradient, float learning_rate);

  void save(const Writer& writer) const;
  void load(const Reader& reader);

 private:
  void transpose();

  uint64_t steps_ = 0;
  Matrix weights_;  // W, and b in one more row
  Matrix first_moment_;
  Matrix second_moment_;
  Matrix transposed_;  // of W
};

}  // namespace antipode::dens
