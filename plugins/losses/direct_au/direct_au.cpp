#include <cmath>

#include "antipode/kernels/loss_terms.hpp"
#include "antipode/kernels/product_loss.hpp"
#include "antipode/loss.hpp"

namespace antipode {

// Wang et al. 2022, on unit vectors: |user - positive|² + gamma * the mean uniformity of the two
// sides, which is the log of the mean of exp(-2 |a - b|²) over the batch's pairs of rows.
class DirectAu {
 public:
  static constexpr bool takes_cosines = true;

  static About about() {
    return {.name = "direct_au",
            .help = "Aligns users with their positives and spreads both out; takes no sampler",
            .parameters = {Parameter::real("gamma", 0.3, "Weighs uniformity against alignment")
                               .above(0, 1000)
                               .usually_logarithmic(0.1, 5)},
            .defaults = {"model.init_std=0.01"}};
  }

  explicit DirectAu(const Setup& setup) : gamma_(setup.real("gamma")), products_(setup.host()) {}

  double embedding_loss(MatrixMap users, MatrixMap positives) {
    const auto count = static_cast<float>(users.rows());
    const Matrix gaps = users - positives;
    double loss = gaps.cast<double>().squaredNorm() / count;
    loss += uniformity(users);
    loss += uniformity(positives);
    users += 2 / count * gaps;
    positives -= 2 / count * gaps;
    return loss;
  }

 private:
  // With its weight. For unit vectors, -2 |a - b|² = 4 (a·b - 1).
  double uniformity(MatrixMap rows) {
    const size_t count = rows.rows();
    kernels::DenseRows dense = kernels::DenseRows::padded(rows);
    rows.setZero();
    if (count < 2) return 0;
    const double sum = products_.evaluate(
        dense, dense, rows.cols(), [&](size_t row, std::span<float> cosines, std::vector<float>&) {
          // A row is no pair with itself. Its term is made small, so that taking it out loses no
          // digits.
          cosines[row] = -1;
          const float terms = kernels::cosine_exponentials(cosines, 0.25F);
          return double{terms} - std::exchange(cosines[row], 0);
        });
    rows = static_cast<float>(4 * gamma_ / sum) * dense.slopes.leftCols(rows.cols());
    return gamma_ / 2 * std::log(sum / static_cast<double>(count * (count - 1)));
  }

  double gamma_;
  kernels::ProductLoss products_;
};

}  // namespace antipode

ANTIPODE_EXPORT_LOSS(antipode::DirectAu)
