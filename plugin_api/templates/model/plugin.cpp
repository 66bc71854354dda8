#include <cmath>

#include "antipode/model.hpp"

using namespace antipode;

// An example to replace: matrix factorisation, with the BPR loss and plain gradient descent.
class MyModel {
 public:
  static About about() {
    return {"@NAME@",
            "Matrix factorisation",
            {Parameter::integer("dim", 32, "Length of an embedding").within(1, 1024),
             Parameter::real("learning_rate", 0.05, "Step size for each example").above(0, 10)}};
  }

  explicit MyModel(const Setup& setup)
      : graph_(setup.graph()),
        rate_(setup.real<float>("learning_rate")),
        weights_(graph_.nodes(), setup.integer("dim")) {
    Random random = setup.host().stream("weights").at(0);
    for (float& weight : weights_.reshaped()) weight = static_cast<float>(0.1 * random.normal());
  }

  // Keeps the gradient for update().
  double loss(const Batch& batch, const Negatives& negatives) {
    gradient_.setZero(weights_.rows(), weights_.cols());
    const size_t width = negatives.layout.width;
    double sum = 0;
    for (size_t n = 0; n < batch.size() * width; ++n) {
      const Node user = batch.users[n / width];
      const Node positive = graph_.node_of(batch.positives[n / width]);
      const Node negative = graph_.node_of(negatives.items[n]);
      const Eigen::RowVectorXf gap = weights_.row(negative) - weights_.row(positive);
      const double odds = std::exp(double{weights_.row(user).dot(gap)});
      const auto slope = static_cast<float>(odds / (1 + odds) / static_cast<double>(width));
      sum += std::log1p(odds);
      gradient_.row(user) += slope * gap;
      gradient_.row(negative) += slope * weights_.row(user);
      gradient_.row(positive) -= slope * weights_.row(user);
    }
    return sum / static_cast<double>(batch.size() * width);
  }
  void update() { weights_ -= rate_ * gradient_; }

  // Scores, for the host and for samplers such as dns, are the dot products of these.
  Shape shape() const { return {static_cast<uint32_t>(weights_.cols()), 0}; }
  void gather(int32_t /*layer*/, std::span<const Node> nodes, MatrixMap rows) const {
    for (size_t n = 0; n < nodes.size(); ++n) rows.row(n) = weights_.row(nodes[n]);
  }

  void save(Scope /*scope*/, const Writer& writer) const { writer.write_all(values_of(weights_)); }
  void load(Scope /*scope*/, const Reader& reader) { reader.read_all(values_of(weights_)); }

 private:
  Graph graph_;
  float rate_;
  Matrix weights_;
  Matrix gradient_;
};

ANTIPODE_EXPORT_MODEL(MyModel)
