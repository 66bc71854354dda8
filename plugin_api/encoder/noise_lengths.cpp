#include <algorithm>
#include <array>

#include "encoder/noise_source.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "encoder/noise_lengths.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "antipode/kernels/columns-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace antipode::encoder::HWY_NAMESPACE {

// A lane for each node, so that no sum crosses lanes.
HWY_FLATTEN void noise_lengths(uint32_t key, uint32_t first, uint32_t dim,
                               std::span<uint32_t> seeds, float* inverse_lengths) {
  constexpr uint32_t abreast = 64;
  using Values = kernels::HWY_NAMESPACE::Columns<abreast>;
  for (size_t begin = 0; begin < seeds.size(); begin += abreast) {
    std::array<uint32_t, abreast> own{};
    std::array<float, abreast> sums{};
    for (uint32_t n = 0; n < abreast; ++n) own[n] = noise_seed(key, first + begin + n);
    for (uint32_t column = 0; column < dim; ++column) {
      for (uint32_t n = 0; n < abreast; ++n) {
        const float entry = noise_entry(own[n], column);
        sums[n] += entry * entry;
      }
    }
    (Values::filled(1) / Values::load(sums.data(), 0).root()).store(sums.data(), 0);
    const size_t count = std::min<size_t>(abreast, seeds.size() - begin);
    std::copy_n(own.begin(), count, &seeds[begin]);
    std::copy_n(sums.begin(), count, inverse_lengths + begin);
  }
}

}  // namespace antipode::encoder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace antipode::encoder {

HWY_EXPORT(noise_lengths);

void noise_lengths(uint32_t key, uint32_t first, uint32_t dim, std::span<uint32_t> seeds,
                   float* inverse_lengths) {
  HWY_DYNAMIC_DISPATCH(noise_lengths)(key, first, dim, seeds, inverse_lengths);
}

}  // namespace antipode::encoder
#endif
