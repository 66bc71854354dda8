#include "host/system/random.hpp"

#include <Random123/philox.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

namespace antipode::host {

uint64_t stream_key(uint64_t seed, const char* purpose) {
  return XXH3_64bits_withSeed(purpose, std::strlen(purpose), seed);
}

uint64_t stream_key(uint64_t seed, const char* purpose, StreamOwner asker) {
  // Owners keep the streams that release 0.1.0 gave them.
  const std::string_view name = purpose;
  StreamOwner owner = StreamOwner::sampler;
  if (name == "weights" || name == "subspace") owner = StreamOwner::model;
  if (name == "positives" || name == "diagnostics" || name.starts_with("split."))
    owner = StreamOwner::host;
  const uint64_t key = stream_key(seed, purpose);
  constexpr std::array askers{"host", "model", "sampler", "loss"};
  return asker == owner ? key : stream_key(key, askers.at(static_cast<size_t>(asker)));
}

void random_words(uint64_t key, uint64_t position, uint64_t first, uint64_t blocks,
                  uint32_t* words) {
  const auto low = [](uint64_t value) { return static_cast<uint32_t>(value); };
  const auto high = [](uint64_t value) { return static_cast<uint32_t>(value >> 32U); };
  for (uint64_t n = 0; n < blocks; ++n) {
    const uint64_t block = first + n;
    const auto random = r123::Philox4x32()(
        {{low(block), high(block), low(position), high(position)}}, {{low(key), high(key)}});
    std::copy(random.begin(), random.end(), words + 4 * n);
  }
}

}  // namespace antipode::host
