#include <algorithm>
#include <vector>

#include "antipode/candidates.hpp"
#include "antipode/kernels/loss_terms.hpp"
#include "antipode/kernels/ranges.hpp"
#include "antipode/kernels/simd.hpp"
#include "antipode/sampler.hpp"
#include "plugins/samplers/dens/factor_loss.hpp"

namespace antipode::dens {

// Disentangled negative sampling (Lai et al. 2023). In each layer it takes the candidate with the
// greatest e_u · ((1 - t) e_c - r_c), where t rises from 0 to 1. The negative is their mean.
class Dens {
 public:
  static About about() {
    return {"dens",
            "In each layer, a candidate that is hard but for what trained gates find relevant",
            Candidates::parameters(
                {Parameter::real("gamma", 0.3, "The weight of the loss that trains the gates")
                     .within(0, 1000)
                     .usually_logarithmic(0.03, 1),
                 Parameter::integer("warmup", 1000, "Epochs until only the relevant part decides")
                     .within(1, 1e9)
                     .usually_logarithmic(50, 5000),
                 Parameter::real("learning_rate", 0.001, "Adam's step size for the gates")
                     .above(0, 1000)
                     .usually_logarithmic(1e-4, 0.01)},
                6),
            {ANTIPODE_EMBEDDINGS, ANTIPODE_VECTOR_NEGATIVES}};
  }

  explicit Dens(const Setup& setup)
      : host_(setup.host()),
        graph_(setup.graph()),
        model_(setup),
        candidates_(setup),
        dim_(model_.shape().dim),
        gamma_(setup.real<float>("gamma")),
        warmup_(setup.integer<float>("warmup")),
        learning_rate_(setup.real<float>("learning_rate")),
        maps_{first_map(0), first_map(1), first_map(2), first_map(3)},
        layers_(model_.shape().layers + 1),
        factor_loss_(host_, maps_, layers_, gamma_),
        places_(graph_.items(), no_place) {}

  static Layout layout(const Batch& batch) { return {ANTIPODE_FORM_VECTORS, batch.negatives}; }

  void draw(const Batch& batch, const Negatives& negatives) {
    candidates_.draw(batch);
    list_nodes(batch);
    for (size_t index = 0; index < layers_.size(); ++index)
      choose(batch, static_cast<int32_t>(index));
    MatrixMap vectors = map_rows(negatives.vectors, batch.size() * batch.negatives, dim_);
    vectors.setZero();
    for (const Layer& layer : layers_)
      vectors += layer.negatives.leftCols(dim_) / static_cast<float>(layers_.size());
    map_rows(negatives.base_vectors, vectors.rows(), dim_) = layers_[0].negatives.leftCols(dim_);
  }

  void backward(const Batch& batch, const Negatives& gradient) {
    const size_t rows = batch.size() * batch.negatives;
    const Matrix of_each =
        map_rows(gradient.vectors, rows, dim_) / static_cast<float>(layers_.size());
    add_gradient(layers_[0].negative_nodes, of_each + map_rows(gradient.base_vectors, rows, dim_),
                 0);
    for (size_t index = 1; index < layers_.size(); ++index)
      add_gradient(layers_[index].negative_nodes, of_each, index);
  }

  double own_loss(const Batch& batch) {
    if (gamma_ == 0) return 0;
    const double loss = factor_loss_.evaluate();
    for (size_t index = 0; index < layers_.size(); ++index) {
      const FactorLoss::Gradient& of = factor_loss_.of_layer(index);
      add_gradient(batch.users, of.users, index);
      add_gradient(positive_nodes_, of.positives, index);
      add_gradient(layers_[index].negative_nodes, of.negatives, index);
    }
    const std::vector<Matrix> of_maps = factor_loss_.of_maps();
    kernels::for_ranges(host_, map_count, 1, [&](size_t map, size_t /*end*/) {
      maps_[map].descend(of_maps[map], learning_rate_);
    });
    return loss;
  }

  void save(Scope /*scope*/, const Writer& writer) const {
    for (const AffineMap& map : maps_) map.save(writer);
  }
  void load(Scope /*scope*/, const Reader& reader) {
    for (AffineMap& map : maps_) map.load(reader);
  }

 private:
  static constexpr uint32_t no_place = UINT32_MAX;

  AffineMap first_map(uint64_t index) const { return {dim_, host_.stream("maps").at(index)}; }

  Matrix gather(std::span<const Node> nodes, int32_t layer) const {
    Matrix rows = model_.gather(nodes, layer);
    rows.conservativeResizeLike(Matrix::Zero(rows.rows(), kernels::padded_columns(dim_)));
    return rows;
  }
  void add_gradient(std::span<const Node> nodes, const Matrix& rows, size_t index) const {
    const auto layer = static_cast<int32_t>(index);
    if (rows.cols() == dim_) return model_.add_gradient(nodes, rows, layer);
    model_.add_gradient(nodes, rows.leftCols(dim_), layer);
  }

  // The sigmoid is the slope of the softplus.
  void take_sigmoids(Matrix& logits) const {
    const std::span all = values_of(logits);
    for (size_t at = 0; at < all.size(); at += ones_.size())
      kernels::softplus_sum(all.subspan(at, std::min(ones_.size(), all.size() - at)), ones_.data(),
                            1);
  }

  // A candidate is gathered and mapped once, however often the batch has it.
  void list_nodes(const Batch& batch) {
    positive_nodes_.clear();
    for (const Item item : batch.positives) positive_nodes_.push_back(graph_.node_of(item));
    for (const Node node : candidate_nodes_) places_[node - graph_.users()] = no_place;
    candidate_nodes_.clear();
    for (const Item item : candidates_.items()) {
      if (places_[item] != no_place) continue;
      places_[item] = static_cast<uint32_t>(candidate_nodes_.size());
      candidate_nodes_.push_back(graph_.node_of(item));
    }
  }

  void choose(const Batch& batch, int32_t index) {
    Layer& layer = layers_[index];
    layer.users = gather(batch.users, index);
    layer.positives = gather(positive_nodes_, index);
    const Matrix vectors = gather(candidate_nodes_, index);
    Matrix mapped(vectors.rows(), vectors.cols());
    kernels::for_ranges(host_, vectors.rows(), 96, [&](size_t begin, size_t end) {
      mapped.middleRows(begin, end - begin) =
          maps_[negative_map].apply(vectors.middleRows(begin, end - begin));
    });
    layer.positive_gates.resizeLike(layer.users);
    layer.relevant.resizeLike(layer.users);
    layer.negative_nodes.resize(batch.size() * batch.negatives);
    layer.negatives.resize(layer.negative_nodes.size(), vectors.cols());
    layer.negative_gates.resizeLike(layer.negatives);
    const float kept = 1 - std::min(1.0F, static_cast<float>(batch.epoch) / warmup_);
    kernels::for_ranges(host_, batch.size(), 48, [&](size_t begin, size_t end) {
      const Matrix contexts = maps_[relevant_map].apply(gate_positives(layer, begin, end - begin));
      Matrix gates(candidates_.count(), vectors.cols());
      Eigen::VectorXf merits(gates.rows());
      for (size_t row = begin * batch.negatives; row < end * batch.negatives; ++row) {
        const size_t n = row / batch.negatives;
        const auto place = [&](size_t candidate) {
          return places_[candidates_.item(row, candidate)];
        };
        for (size_t c = 0; c < candidates_.count(); ++c)
          gates.row(c) = mapped.row(place(c)) + contexts.row(n - begin);
        take_sigmoids(gates);
        for (size_t c = 0; c < candidates_.count(); ++c) {
          merits(c) = (layer.users.row(n).array() * vectors.row(place(c)).array() *
                       (kept - gates.row(c).array()))
                          .sum();
        }
        const size_t best = place_of_greatest(merits);
        layer.negative_nodes[row] = candidate_nodes_[place(best)];
        layer.negatives.row(row) = vectors.row(place(best));
        layer.negative_gates.row(row) = gates.row(best);
      }
    });
  }

  // Returns r_i of these examples.
  Rows gate_positives(Layer& layer, size_t first, size_t count) const {
    Matrix gates = maps_[positive_map].apply(layer.positives.middleRows(first, count));
    gates += maps_[user_map].apply(layer.users.middleRows(first, count));
    take_sigmoids(gates);
    layer.positive_gates.middleRows(first, count) = gates;
    layer.relevant.middleRows(first, count) =
        layer.positives.middleRows(first, count).cwiseProduct(gates);
    return layer.relevant.middleRows(first, count);
  }

  Host host_;
  Graph graph_;
  ModelView model_;
  Candidates candidates_;
  uint32_t dim_;
  float gamma_;
  float warmup_;
  float learning_rate_;
  Maps maps_;
  std::vector<Layer> layers_;
  FactorLoss factor_loss_;
  std::vector<float> ones_ = std::vector<float>(1024, 1);
  std::vector<Node> positive_nodes_;
  std::vector<Node> candidate_nodes_;  // the batch's distinct ones
  std::vector<uint32_t> places_;       // by item, in candidate_nodes_
};

}  // namespace antipode::dens

ANTIPODE_EXPORT_SAMPLER(antipode::dens::Dens)
