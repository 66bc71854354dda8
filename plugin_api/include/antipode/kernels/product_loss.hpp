#pragma once

#include <functional>
#include <span>
#include <vector>

#include "antipode/host.hpp"
#include "antipode/kernels/dense_rows.hpp"

namespace antipode::kernels {

// A loss over the products of each row on the left with all rows on the right, and its gradient.
// It holds the products of a wave of rows at a time, which bounds their memory.
class ProductLoss {
 public:
  // One task takes so many rows. The tasks that run together lie in one wave.
  static constexpr size_t task_rows = 48;
  static constexpr size_t wave_rows = 16 * task_rows;

  // Returns a left row's loss, and replaces its products by their slopes. Several threads call it
  // at once, and each passes a vector of its own, for weights.
  using RowLoss =
      std::function<double(size_t row, std::span<float> products, std::vector<float>& weights)>;

  explicit ProductLoss(const Host& host) : host_(host) {}

  // Rows are padded, and zero from column `dim` on. It sets the slopes on the left, and adds to
  // those on the right unless the two sides are one object.
  double evaluate(DenseRows& left, DenseRows& right, size_t dim, const RowLoss& row_loss);

 private:
  Host host_;
  std::vector<float> products_;
};

}  // namespace antipode::kernels
