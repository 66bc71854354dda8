#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "antipode/loss_view.hpp"
#include "host/kit/checks.hpp"
#include "host/plugins/instance.hpp"
#include "host/system/random.hpp"

namespace antipode::host {
namespace {

// Replaces its inputs by their slopes, and returns its value.
using Term = std::function<double(Matrix& positives, Matrix& others)>;

// The subject on its own.
struct LoneLoss {
  explicit LoneLoss(const Subject& subject)
      : instance(*subject.run().model.loss(), runtime, {1, &graph.abi()}) {}

  Matrix random_rows(size_t rows, size_t columns, double reach) {
    Matrix values(rows, columns);
    for (float& value : values_of(values))
      value = static_cast<float>(reach * (2 * random.uniform() - 1));
    return values;
  }
  Matrix random_scores(size_t rows, size_t columns) {
    return random_rows(rows, columns, view.takes_cosines() ? 0.95 : 3);
  }
  // Uneven. Every third is missing, and so are all of the last example's.
  Matrix random_weights(size_t rows, size_t columns) {
    Matrix weights = random_rows(rows, columns, 1).array() + 1.5F;
    for (size_t column = 2; column < columns; column += 3) weights.col(column).setZero();
    for (auto row : weights.rowwise()) row /= row.sum();
    weights.row(rows - 1).setZero();
    return weights;
  }
  Term over_scores(const Matrix& weights, float share) const {
    return [this, weights, share](Matrix& positives, Matrix& negatives) {
      return view.of_scores(scores_of(negatives.rows(), negatives.cols(), 2, share,
                                      positives.data(), negatives.data(), weights.data()));
    };
  }

  Dataset dataset = planted_dataset();
  Graph graph = dataset.graph();
  CheckRuntime runtime{1};
  Instance instance;
  LossView view{instance.handle(), instance.plugin().abi->abilities};
  Random random = random_stream(0, "loss check").at(0);
};

// A slope may lie anywhere between the two one-sided differences, as at a hinge.
void expect_slopes(const Term& term, const std::array<Matrix, 2>& inputs,
                   const std::array<const char*, 2>& names) {
  constexpr float step = 2e-3F;
  std::array slopes = inputs;
  const double value = term(slopes[0], slopes[1]);
  expect(std::isfinite(value), "the loss is no finite number");
  const double steepest =
      std::max(slopes[0].cwiseAbs().maxCoeff(), slopes[1].cwiseAbs().maxCoeff());
  const double slack = 2e-3 * steepest + 1e-6 * std::abs(value) / step;
  for (size_t side = 0; side < 2; ++side) {
    for (Eigen::Index at = 0; at < inputs[side].size(); ++at) {
      const auto difference = [&](float by) {
        std::array moved = inputs;
        moved[side].data()[at] += by;
        return (term(moved[0], moved[1]) - value) / by;
      };
      const auto [least, most] = std::minmax({difference(step), difference(-step)});
      const double slope = slopes[side].data()[at];
      expect(slope >= least - slack && slope <= most + slack,
             fmt::format("the slope in {} is {:.5g}, and the loss changes by {:.5g}", names[side],
                         slope, (least + most) / 2));
    }
  }
}

std::string slopes_are_differences(const Subject& subject) {
  LoneLoss loss(subject);
  for (const size_t width : {2, 5, 21, 37}) {
    if (loss.view.takes_scores()) {
      expect_slopes(loss.over_scores(loss.random_weights(4, width), 0.25F),
                    {loss.random_scores(4, 1), loss.random_scores(4, width)},
                    {"a positive", "a negative"});
    }
    if (!loss.view.takes_embeddings()) continue;
    std::array rows{loss.random_rows(7, width, 1), loss.random_rows(7, width, 1)};
    for (Matrix& side : rows) {
      if (loss.view.takes_cosines()) side.rowwise().normalize();
    }
    expect_slopes(
        [&](Matrix& users, Matrix& positives) { return loss.view.of_embeddings(users, positives); },
        rows, {"a user's entry", "a positive's entry"});
  }
  return "";
}

std::string missing_negatives_count_for_nothing(const Subject& subject) {
  LoneLoss loss(subject);
  if (!loss.view.takes_scores()) return "it takes no negatives";
  const Matrix weights = loss.random_weights(9, 21);
  const Term term = loss.over_scores(weights, 1);
  std::array first{loss.random_scores(9, 1), loss.random_scores(9, 21)};
  std::array second{first[0],
                    Matrix((weights.array() > 0).select(first[1], loss.random_scores(9, 21)))};
  expect(term(first[0], first[1]) == term(second[0], second[1]) && first == second,
         "the score of a negative with no weight changed the result");
  return "";
}

}  // namespace

std::vector<Check> loss_checks() {
  std::vector<Check> checks{
      {"its gradient matches finite differences",
       "Replace each input by the slope in it of the value that you return.",
       slopes_are_differences},
      {"a negative with no weight counts for nothing",
       "Multiply each negative's term by its weight.", missing_negatives_count_for_nothing}};
  std::ranges::move(model_checks(), std::back_inserter(checks));
  return checks;
}

}  // namespace antipode::host
