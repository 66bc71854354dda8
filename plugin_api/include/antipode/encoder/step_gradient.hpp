#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "antipode/abi.h"
#include "antipode/encoder/row_set.hpp"
#include "antipode/matrix.hpp"

namespace antipode::encoder {

// A step's gradient with respect to the embeddings, as terms that each slab sums for itself.
struct StepGradient {
  using Row = kernels::Row;

  // For each of `users`, `width` items and the loss's slope in each one's dot product with it.
  struct Pairs {
    size_t width = 0;
    std::vector<Row> items;
    std::vector<float> slopes;
  };
  // Whole rows of the gradient of one layer, Tensors::stride floats each.
  struct Rows {
    int32_t layer;
    std::vector<Row> rows;
    Matrix values;
  };

  explicit StepGradient(size_t rows) : radial(rows), penalty(rows), slot_of(rows), touched(rows) {}

  // Numbers the rows that have a gradient from 1. Slot 0 stands for all others, and stays zero.
  void assign_slots() {
    touched.insert(users);
    for (const Pairs& block : pairs) touched.insert(block.items);
    for (const Rows& block : dense) {
      touched.insert(block.rows);
      by_layer = by_layer || block.layer != ANTIPODE_FINAL;
    }
    touched.take_new(slot_rows);
    for (uint32_t n = 0; n < slot_rows.size(); ++n) slot_of[slot_rows[n]] = n + 1;
  }

  void clear() {
    std::ranges::fill(radial, 0.0F);
    std::ranges::fill(penalty, 0.0F);
    std::ranges::fill(slot_of, 0);
    touched.clear();
    users.clear();
    for (Pairs& block : pairs) block.items.clear();
    dense.clear();
    by_layer = false;
  }

  std::vector<Row> users;
  std::array<Pairs, 2> pairs;  // the positives, and the negatives
  std::vector<Rows> dense;
  std::vector<float> radial;   // by row: this multiple of its own final embedding
  std::vector<float> penalty;  // by row: this multiple of its own weights

  bool by_layer = false;  // whether single layers have gradients of their own
  std::vector<uint32_t> slot_of;
  std::vector<Row> slot_rows;  // from slot 1
  RowSet touched;
};

}  // namespace antipode::encoder
