#include <algorithm>
#include <vector>

#include "antipode/kernels/simd.hpp"
#include "antipode/model.hpp"
#include "plugins/models/ease/symmetric_matrix.hpp"

namespace antipode {

// Steck 2019: with H = (RᵀR + λ)⁻¹, an unseen item j scores -(H r)_j / H_jj for a user's row r.
//
// Where the users are fewer than the items, it inverts their matrix instead: with K = (R Rᵀ + λ)⁻¹,
// H Rᵀ = Rᵀ K and λ H = I - Rᵀ K R.
class Ease {
 public:
  static About about() {
    return {.name = "ease",
            .help = "The ridge regression of each item on all others; no training",
            .parameters = {Parameter::real("l2", 100, "The penalty on the squared weights")
                               .within(0.001, 1e9)
                               .usually_logarithmic(10, 2000)},
            // Half of a square of floats, or less where the users are fewer than the items.
            .gram_entry_bytes = 2};
  }

  explicit Ease(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        sorted_(graph_),
        l2_(setup.real<float>("l2")),
        inverse_(std::min(graph_.users(), graph_.items()), l2_),
        scales_(graph_.items()) {
    count_shared_neighbours();
    if (!inverse_.invert(host_)) {
      throw Error("l2 is too small to invert this data's matrix in single precision; raise it");
    }
    host_.parallel_ranges(graph_.items(), 64, [&](size_t begin, size_t end) {
      host_.progress("scaling", begin, graph_.items());
      for (auto item = static_cast<Item>(begin); item < end; ++item) {
        scales_[item] = static_cast<float>(-1 / diagonal(item));
      }
    });
  }

  void score_all(std::span<const User> users, float* scores) const {
    const MatrixMap rows = map_rows(scores, users.size(), graph_.items());
    by_users() ? score_by_users(users, rows) : score_by_items(users, rows);
  }

 private:
  bool by_users() const { return graph_.users() < graph_.items(); }

  // Adds R Rᵀ or RᵀR.
  void count_shared_neighbours() {
    const Node first = by_users() ? 0 : graph_.users();
    const size_t size = std::min(graph_.users(), graph_.items());
    host_.parallel_ranges(size, 64, [&](size_t begin, size_t end) {
      host_.progress("counting pairs", begin, size);
      for (size_t row = begin; row < end; ++row) {
        const size_t least = first + SymmetricMatrix::first_stored(row);
        graph_.for_each_neighbour(first + row, [&](Node shared) {
          graph_.for_each_neighbour(shared, [&](Node other) {
            if (other >= least) ++inverse_.stored(row, other - first);
          });
        });
      }
    });
  }

  // H_jj
  double diagonal(Item item) const {
    if (!by_users()) return inverse_(item, item);
    const auto users = graph_.users_of(item);
    double sum = 0;
    for (size_t n = 0; n < users.size(); ++n) {
      sum += inverse_.stored(users[n], users[n]);
      for (const User later : users.subspan(n + 1)) sum += 2 * inverse_.stored(users[n], later);
    }
    // Rounding must not take it below its bound, 1 / (RᵀR + λ)_jj.
    return std::max((1 - sum) / l2_, 1 / (static_cast<double>(users.size()) + l2_));
  }

  // Rᵀ times the users' columns of K.
  void score_by_users(std::span<const User> users, MatrixMap scores) const {
    host_.parallel_ranges(users.size(), kernels::line_floats, [&](size_t begin, size_t end) {
      const kernels::SlabMatrix slab(1, sorted_.rows());
      for (User other = 0; other < graph_.users(); ++other) {
        float* line = slab.row(0, sorted_.row_of(other));
        for (size_t n = begin; n < end; ++n) line[n - begin] = inverse_(users[n], other);
      }
      kernels::neighbour_mean(sorted_, sorted_.items(), slab.slab(0), 0, slab.slab(0),
                              slab.slab(0));
      for (Item item = 0; item < graph_.items(); ++item) {
        const kernels::Row row = sorted_.row_of_item(item);
        const float* means = slab.row(0, row);
        const float scale = scales_[item] * static_cast<float>(sorted_.degree(row));
        for (size_t n = begin; n < end; ++n) scores(n, item) = means[n - begin] * scale;
      }
    });
  }

  // The sum of each user's rows of H. Half of a row is scattered, so each is copied only once.
  void score_by_items(std::span<const User> users, MatrixMap scores) const {
    std::vector<Item> wanted;
    std::vector<uint32_t> place_of(graph_.items());
    for (const User user : users) {
      for (const Item item : graph_.items_of(user)) place_of[item] = 1;
    }
    for (Item item = 0; item < graph_.items(); ++item) {
      if (std::exchange(place_of[item], wanted.size()) != 0) wanted.push_back(item);
    }
    constexpr size_t width = 32;
    static_assert(tile_size % width == 0);
    using Piece = Eigen::Array<float, 1, width>;
    host_.parallel_ranges(graph_.items(), width, [&](size_t begin, size_t end) {
      std::vector<Piece> pieces(wanted.size());
      for (size_t n = 0; n < wanted.size(); ++n) {
        inverse_.copy_row(wanted[n], begin, values_of(pieces[n]));
      }
      for (size_t n = 0; n < users.size(); ++n) {
        Piece sum = Piece::Zero();
        for (const Item item : graph_.items_of(users[n])) sum += pieces[place_of[item]];
        for (size_t item = begin; item < end; ++item) {
          scores(n, item) = sum[item - begin] * scales_[item];
        }
      }
    });
  }

  Host host_;
  Graph graph_;
  kernels::SortedGraph sorted_;
  float l2_;
  SymmetricMatrix inverse_;    // K or H
  std::vector<float> scales_;  // -1 / H_jj
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::Ease)
