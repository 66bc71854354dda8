#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "antipode/kernels/sorted_graph.hpp"

namespace antipode::encoder {

class RowSet {
 public:
  using Row = kernels::Row;

  explicit RowSet(size_t rows) : members_(rows / 64 + 1), reported_(members_.size()) {}

  void insert(std::span<const Row> rows) {
    for (const Row row : rows) members_[row / 64] |= uint64_t{1} << (row % 64);
  }

  // The members that no earlier call gave, ascending.
  void take_new(std::vector<Row>& rows) {
    rows.clear();
    for (size_t word = 0; word < members_.size(); ++word) {
      for (uint64_t bits = members_[word] & ~reported_[word]; bits != 0; bits &= bits - 1) {
        rows.push_back(static_cast<Row>(word * 64) + static_cast<Row>(std::countr_zero(bits)));
      }
    }
    reported_ = members_;
  }

  void report_again() { std::ranges::fill(reported_, 0); }

  void clear() {
    std::ranges::fill(members_, 0);
    report_again();
  }

 private:
  std::vector<uint64_t> members_;
  std::vector<uint64_t> reported_;
};

// The places in an ascending list of the rows that lie in `range`.
inline kernels::RowRange places_within(std::span<const kernels::Row> rows,
                                       kernels::RowRange range) {
  const auto place = [&](kernels::Row row) {
    return static_cast<kernels::Row>(std::ranges::lower_bound(rows, row) - rows.begin());
  };
  return {place(range.begin), place(range.end)};
}

}  // namespace antipode::encoder
