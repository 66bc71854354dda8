#include "host/eval/embedding_ranker.hpp"

#include <numeric>

namespace antipode::host {
namespace {

using kernels::product_columns;

constexpr size_t block_users = 96;
constexpr size_t tile_items = 8 * product_columns;
constexpr size_t first_tile_items = 4 * tile_items;  // enough to set a high bar at once

// No dot product of two such vectors overflows.
template <class Vector>
float checked_length(const Vector& vector) {
  const double length = vector.template cast<double>().norm();
  if (!(length < 1e18)) throw Diverged("an embedding's length");
  return static_cast<float>(length);
}

}  // namespace

EmbeddingRanker::EmbeddingRanker(ModelView model, const Graph& graph, const ThreadPool& pool)
    : model_(model), graph_(graph), pool_(pool), items_(graph.items()) {
  std::iota(items_.begin(), items_.end(), graph.users());
  const Matrix rows = model_.gather(items_);
  std::vector<std::pair<float, Item>> order;
  for (Item item = 0; item < graph.items(); ++item) {
    order.emplace_back(-checked_length(rows.row(item)), item);
  }
  std::ranges::sort(order);
  for (size_t place = 0; place < order.size(); ++place) {
    lengths_.push_back(-order[place].first);
    items_[place] = order[place].second;
  }

  const size_t dim = rows.cols();
  panels_.resize(kernels::padded_columns(items_.size()) / product_columns, dim * product_columns);
  pool.parallel_for(panels_.rows(), [&](size_t panel) {
    MatrixMap packed = map_rows(&panels_(panel, 0), dim, product_columns);
    for (size_t column = 0; column < product_columns; ++column) {
      const size_t place = std::min(panel * product_columns + column, items_.size() - 1);
      packed.col(column) = rows.row(items_[place]).transpose();
    }
  });
}

std::vector<Ranking> EmbeddingRanker::rank(std::span<const User> users,
                                           std::span<const uint32_t> depths) const {
  const Matrix rows = model_.gather(users);
  std::vector<Ranking> rankings(users.size());
  pool_.parallel_for((users.size() + block_users - 1) / block_users, [&](size_t block) {
    const size_t first = block * block_users;
    const size_t count = std::min(block_users, users.size() - first);
    std::vector<BestItems> best;
    for (size_t n = first; n < first + count; ++n) {
      best.emplace_back(graph_.items_of(users[n]), depths[n]);
    }
    rank_block(rows.middleRows(first, count), best);
    for (size_t n = 0; n < count; ++n) rankings[first + n] = best[n].take();
  });
  return rankings;
}

void EmbeddingRanker::rank_block(Matrix users, std::span<BestItems> best) const {
  struct Open {
    BestItems* best;
    float reach;
  };
  const size_t dim = users.cols();
  // Covers the rounding of a dot product and of both lengths.
  const float margin = 1 + static_cast<float>(dim + 8) * 0x1p-23F;
  std::vector<Open> open;
  for (size_t n = 0; n < best.size(); ++n) {
    open.push_back({&best[n], checked_length(users.row(n)) * margin});
  }
  Matrix scores(best.size(),
                first_tile_items + product_columns / 2);  // no power of two, for the cache
  const size_t stride = scores.cols();

  for (size_t first = 0, count = 0; first < items_.size() && !open.empty(); first += count) {
    count = std::min(first == 0 ? first_tile_items : tile_items, items_.size() - first);
    for (size_t column = 0; column < count; column += product_columns) {
      kernels::multiply({users.data(), dim, 1, &panels_((first + column) / product_columns, 0),
                         product_columns, &scores(0, column), stride, open.size(), dim,
                         product_columns});
    }
    const float longest_left = lengths_[first + count - 1];
    for (size_t n = open.size(); n-- > 0;) {
      open[n].best->offer({&scores(n, 0), count}, [&](size_t at) { return items_[first + at]; });
      const float bound = open[n].reach * longest_left + std::numeric_limits<float>::min();
      if (bound < open[n].best->threshold()) {
        users.row(n) = users.row(open.size() - 1);
        open[n] = open.back();
        open.pop_back();
      }
    }
  }
}

}  // namespace antipode::host
