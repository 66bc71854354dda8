#include <sys/mman.h>

#include <cmath>
#include <memory>

#include "antipode/model.hpp"

namespace antipode {

// Matrix factorisation whose weights, like a GPU's, fault when read outside its own calls. It takes
// every form of negatives, and descends at once rather than in update().
class SealedModel {
 public:
  static constexpr bool takes_weighted_negatives = true;
  static constexpr bool takes_shared_negatives = true;
  static About about() { return {"sealed_model", "For tests"}; }

  explicit SealedModel(const Setup& setup)
      : graph_(setup.graph()),
        bytes_(size_t{graph_.nodes()} * dim * sizeof(float)),
        pages_(mmap(nullptr, bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
               [bytes = bytes_](void* pages) { munmap(pages, bytes); }) {
    Random random = setup.host().stream("weights").at(0);
    unsealed([&](MatrixMap& weights) {
      for (float& weight : values_of(weights)) weight = static_cast<float>(0.1 * random.normal());
    });
  }

  double loss(const Batch& batch, const Negatives& negatives) const {
    double sum = 0;
    unsealed([&](MatrixMap& weights) {
      for (size_t n = 0; n < batch.size(); ++n) {
        for (size_t k = 0; k < negatives.layout.width; ++k)
          sum += descend(weights, batch, negatives, n, k);
      }
    });
    return sum / static_cast<double>(batch.size());
  }
  void add_gradient(int32_t /*layer*/, std::span<const Node> nodes,
                    const ConstMatrixMap& rows) const {
    unsealed([&](MatrixMap& weights) {
      for (size_t n = 0; n < nodes.size(); ++n) weights.row(nodes[n]) -= rate * rows.row(n);
    });
  }
  static void update() {}

  static Shape shape() { return {dim, 0}; }
  void gather(int32_t /*layer*/, std::span<const Node> nodes, MatrixMap rows) const {
    unsealed([&](MatrixMap& weights) {
      for (size_t n = 0; n < nodes.size(); ++n) rows.row(n) = weights.row(nodes[n]);
    });
  }
  void score(int32_t /*layer*/, std::span<const User> users, std::span<const Item> items,
             MatrixMap scores) const {
    unsealed([&](MatrixMap& weights) {
      for (size_t n = 0; n < items.size(); ++n) {
        scores.data()[n] =
            weights.row(users[n / scores.cols()]).dot(weights.row(graph_.node_of(items[n])));
      }
    });
  }

  void save(Scope /*scope*/, const Writer& writer) const {
    unsealed([&](MatrixMap& weights) { writer.write_all(values_of(weights)); });
  }
  void load(Scope /*scope*/, const Reader& reader) const {
    unsealed([&](MatrixMap& weights) { reader.read_all(values_of(weights)); });
  }

 private:
  static constexpr uint32_t dim = 8;
  static constexpr float rate = 0.1F;
  using Vector = Eigen::Matrix<float, 1, dim>;

  template <class Use>
  void unsealed(Use use) const {
    mprotect(pages_.get(), bytes_, PROT_READ | PROT_WRITE);
    MatrixMap weights = map_rows(static_cast<float*>(pages_.get()), graph_.nodes(), dim);
    use(weights);
    mprotect(pages_.get(), bytes_, PROT_NONE);
  }

  double descend(MatrixMap& weights, const Batch& batch, const Negatives& negatives, size_t n,
                 size_t k) const {
    const auto [form, width] = negatives.layout;
    const size_t at = form == ANTIPODE_FORM_SHARED ? k : n * width + k;
    const bool built = form == ANTIPODE_FORM_VECTORS;
    if (!built && graph_.has(batch.users[n], negatives.items[at])) return 0;
    Eigen::Map<Vector> negative(built ? negatives.vectors + at * dim
                                      : &weights(graph_.node_of(negatives.items[at]), 0));
    Eigen::Map<Vector> positive(&weights(graph_.node_of(batch.positives[n]), 0));
    const Vector user = weights.row(batch.users[n]);
    const float share =
        negatives.weights == nullptr ? 1.0F / static_cast<float>(width) : negatives.weights[at];
    const float odds = std::exp(user.dot(negative - positive));
    const float slope = share * odds / (1 + odds);
    weights.row(batch.users[n]) -= rate * slope * (negative - positive);
    positive += rate * slope * user;
    negative = built ? Vector(slope * user) : Vector(negative - rate * slope * user);
    if (built) std::fill_n(negatives.base_vectors + at * dim, dim, 0.0F);
    return share * std::log1p(odds);
  }

  Graph graph_;
  size_t bytes_;
  std::shared_ptr<void> pages_;
};

}  // namespace antipode

ANTIPODE_EXPORT_MODEL(antipode::SealedModel)
