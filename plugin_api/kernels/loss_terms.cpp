#include "antipode/kernels/loss_terms.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/loss_terms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::kernels::HWY_NAMESPACE {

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

float softplus_sum(std::span<float> values, const float* weights, float factor) {
  Vector sum = hn::Zero(floats);
  transform(values.data(), weights, values.size(), [&](Vector value, Vector weight) HWY_ATTR {
    const Vector one = hn::Set(floats, 1.0F);
    const Vector small = exp_of_negative(hn::Neg(hn::Abs(value)));
    const Vector softplus = hn::Add(
        hn::Add(hn::Max(value, hn::Zero(floats)), hn::Log1p(floats, small)), hn::Sub(small, small));
    sum = hn::MulAdd(weight, softplus, sum);
    const Vector sigmoid =
        hn::Div(hn::IfThenElse(hn::Lt(value, hn::Zero(floats)), small, one), hn::Add(one, small));
    return hn::Mul(hn::Mul(sigmoid, weight), hn::Set(floats, factor));
  });
  return total(sum);
}

Exponentials exponentials(std::span<float> values, const float* weights, float temperature) {
  Vector highest = hn::Set(floats, -1e30F);
  size_t count = 0;
  transform(values.data(), weights, values.size(), [&](Vector value, Vector weight) HWY_ATTR {
    const auto counts = hn::Gt(weight, hn::Zero(floats));
    count += hn::CountTrue(floats, counts);
    highest = hn::IfThenElse(counts, hn::Max(highest, value), highest);
    return value;
  });
  highest = hn::MaxOfLanes(floats, highest);
  Vector sum = hn::Zero(floats);
  transform(values.data(), weights, values.size(), [&](Vector value, Vector weight) HWY_ATTR {
    const Vector exponent = hn::Mul(hn::Sub(value, highest), hn::Set(floats, 1 / temperature));
    const Vector term = hn::Mul(weight, exp_of_negative(exponent));
    sum = hn::Add(sum, term);
    return term;
  });
  return {count, hn::GetLane(highest), total(sum)};
}

// 2^x = 2^n * 2^f, with a whole n that goes into the exponent's bits, and Taylor's series for 2^f.
float cosine_exponentials(std::span<float> cosines, float temperature) {
  const hn::RebindToSigned<Floats> integers;
  const Vector factor = hn::Set(floats, std::numbers::log2e_v<float> / temperature);
  const Vector rounder = hn::Set(floats, 0x1.8p23F);  // a sum with it has n in its last bits
  constexpr auto series = [] {
    std::array<float, 7> terms{1};
    for (size_t k = 1; k < terms.size(); ++k)
      terms[k] = terms[k - 1] * std::numbers::ln2_v<float> / static_cast<float>(k);
    return terms;
  }();

  Vector sum = hn::Zero(floats);
  const size_t whole = cosines.size() / lanes * lanes;
  for (size_t at = 0; at < whole; at += lanes) {
    const Vector x = hn::MulSub(hn::LoadU(floats, &cosines[at]), factor, factor);
    const Vector rounded = hn::Add(x, rounder);
    const Vector f = hn::Sub(x, hn::Sub(rounded, rounder));
    Vector power = hn::Set(floats, series.back());
    for (size_t k = series.size() - 1; k-- > 0;)
      power = hn::MulAdd(power, f, hn::Set(floats, series[k]));
    power = hn::BitCast(floats, hn::Add(hn::BitCast(integers, power),
                                        hn::ShiftLeft<23>(hn::BitCast(integers, rounded))));
    hn::StoreU(power, floats, &cosines[at]);
    sum = hn::Add(sum, power);
  }
  float all = total(sum);
  for (float& cosine : cosines.subspan(whole)) all += cosine = std::exp((cosine - 1) / temperature);
  return all;
}

void logarithms(std::span<float> values) {
  transform(values.data(), values.data(), values.size(), [](Vector value, Vector) HWY_ATTR {
    return hn::Add(hn::Log(floats, value), hn::Sub(value, value));
  });
}

void scale(std::span<float> values, float factor) {
  for (float& value : values) value *= factor;
}

void negated_row_sums(std::span<const float> values, size_t width, float* sums) {
  for (size_t first = 0; first < values.size(); first += width) {
    const float* row = &values[first];
    Vector wide = hn::Zero(floats);
    size_t at = 0;
    for (; at + lanes <= width; at += lanes) wide = hn::Add(wide, hn::LoadU(floats, row + at));
    float sum = at == 0 ? 0 : total(wide);
    for (; at < width; ++at) sum += row[at];
    *sums++ = -sum;
  }
}

}  // namespace antipode::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::kernels {

HWY_EXPORT(softplus_sum);
HWY_EXPORT(exponentials);
HWY_EXPORT(cosine_exponentials);
HWY_EXPORT(logarithms);
HWY_EXPORT(scale);
HWY_EXPORT(negated_row_sums);

double Exponentials::log_of_sum() const {
  return std::log(double{sum} * static_cast<double>(count));
}

float softplus_sum(std::span<float> values, const float* weights, float factor) {
  return HWY_DYNAMIC_DISPATCH(softplus_sum)(values, weights, factor);
}

Exponentials exponentials(std::span<float> values, const float* weights, float temperature) {
  return HWY_DYNAMIC_DISPATCH(exponentials)(values, weights, temperature);
}

float cosine_exponentials(std::span<float> cosines, float temperature) {
  return HWY_DYNAMIC_DISPATCH(cosine_exponentials)(cosines, temperature);
}

void logarithms(std::span<float> values) { HWY_DYNAMIC_DISPATCH(logarithms)(values); }

void scale(std::span<float> values, float factor) { HWY_DYNAMIC_DISPATCH(scale)(values, factor); }

void negated_row_sums(std::span<const float> values, size_t width, float* sums) {
  HWY_DYNAMIC_DISPATCH(negated_row_sums)(values, width, sums);
}

}  // namespace antipode::kernels
#endif
