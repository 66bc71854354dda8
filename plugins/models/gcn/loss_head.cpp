#include "plugins/models/gcn/loss_head.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/models/gcn/loss_head.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::gcn::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using kernels::HWY_NAMESPACE::floats;
using kernels::HWY_NAMESPACE::lanes;
using kernels::HWY_NAMESPACE::Vector;

// Replaces each vector of scores by visit(scores, weights). The last is padded with zeros.
template <class Visit>
HWY_INLINE void transform(float* scores, const float* weights, size_t count, Visit visit) {
  size_t at = 0;
  for (; at + lanes <= count; at += lanes) {
    hn::StoreU(visit(hn::LoadU(floats, scores + at), hn::LoadU(floats, weights + at)), floats,
               scores + at);
  }
  if (at == count) return;
  std::array<float, lanes> last_scores{};
  std::array<float, lanes> last_weights{};
  std::copy(scores + at, scores + count, last_scores.begin());
  std::copy(weights + at, weights + count, last_weights.begin());
  hn::StoreU(visit(hn::LoadU(floats, last_scores.data()), hn::LoadU(floats, last_weights.data())),
             floats, last_scores.data());
  std::copy_n(last_scores.begin(), count - at, scores + at);
}

HWY_INLINE float total(Vector values) { return hn::GetLane(hn::SumOfLanes(floats, values)); }

// Highway's Exp is wrong outside its range, and hides a NaN; x - x brings that back.
HWY_INLINE Vector exp_of_negative(Vector x) {
  const Vector clamped = hn::Min(hn::Max(x, hn::Set(floats, -87.0F)), hn::Zero(floats));
  return hn::Add(hn::Exp(floats, clamped), hn::Sub(x, x));
}

// softplus(negative - positive), weighted over an example's negatives.
double bpr_loss(const ScoreBlock& block, float share) {
  for (size_t n = 0; n < block.examples; ++n) {
    const float positive = block.positives[n];
    for (float& score : std::span(block.negatives + n * block.width, block.width))
      score -= positive;
  }
  Vector loss = hn::Zero(floats);
  transform(block.negatives, block.weights, block.examples * block.width,
            [&](Vector gap, Vector weight) HWY_ATTR {
              const Vector one = hn::Set(floats, 1.0F);
              const Vector small = exp_of_negative(hn::Neg(hn::Abs(gap)));
              const Vector softplus =
                  hn::Add(hn::Add(hn::Max(gap, hn::Zero(floats)), hn::Log1p(floats, small)),
                          hn::Sub(small, small));
              loss = hn::MulAdd(weight, softplus, loss);
              const Vector sigmoid = hn::Div(
                  hn::IfThenElse(hn::Lt(gap, hn::Zero(floats)), small, one), hn::Add(one, small));
              return hn::Mul(hn::Mul(sigmoid, weight), hn::Set(floats, share));
            });
  for (size_t n = 0; n < block.examples; ++n) {
    const float* slopes = block.negatives + n * block.width;
    Vector wide = hn::Zero(floats);
    size_t at = 0;
    for (; at + lanes <= block.width; at += lanes)
      wide = hn::Add(wide, hn::LoadU(floats, slopes + at));
    float sum = at == 0 ? 0 : total(wide);
    for (; at < block.width; ++at) sum += slopes[at];
    block.positives[n] = -sum;
  }
  return double{total(loss)} * share;
}

// -positive / t + log of the sum of exp(negative / t). Weights count relative to equal ones.
double softmax_loss(float& positive, float* negatives, const float* weights, size_t width,
                    float temperature, float share) {
  Vector highest = hn::Set(floats, -2.0F);
  size_t counted = 0;
  transform(negatives, weights, width, [&](Vector score, Vector weight) HWY_ATTR {
    const auto counts = hn::Gt(weight, hn::Zero(floats));
    counted += hn::CountTrue(floats, counts);
    highest = hn::IfThenElse(counts, hn::Max(highest, score), highest);
    return score;
  });
  if (counted == 0) {
    std::fill_n(negatives, width, 0.0F);
    return positive = 0;
  }
  highest = hn::MaxOfLanes(floats, highest);
  Vector sum = hn::Zero(floats);
  transform(negatives, weights, width, [&](Vector score, Vector weight) HWY_ATTR {
    const Vector exponent = hn::Mul(hn::Sub(score, highest), hn::Set(floats, 1 / temperature));
    const Vector term = hn::Mul(weight, exp_of_negative(exponent));
    sum = hn::Add(sum, term);
    return term;
  });
  const float factor = share / (temperature * total(sum));
  for (float& term : std::span(negatives, width)) term *= factor;
  const double loss = double{hn::GetLane(highest) - positive} / temperature +
                      std::log(double{total(sum)} * static_cast<double>(counted));
  positive = -share / temperature;
  return loss * share;
}

double apply_loss(const Settings& settings, const ScoreBlock& block, float share) {
  if (settings.loss == Loss::bpr) return bpr_loss(block, share);
  double loss = 0;
  for (size_t n = 0; n < block.examples; ++n) {
    loss += softmax_loss(block.positives[n], block.negatives + n * block.width,
                         block.weights + n * block.width, block.width, settings.temperature, share);
  }
  return loss;
}

}  // namespace antipode::gcn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::gcn {

HWY_EXPORT(apply_loss);

double apply_loss(const Settings& settings, const ScoreBlock& block, float share) {
  return HWY_DYNAMIC_DISPATCH(apply_loss)(settings, block, share);
}

}  // namespace antipode::gcn
#endif
