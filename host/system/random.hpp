// The random streams behind antipode_host: Philox4x32-10 (Salmon et al. 2011).
#pragma once

#include <cstdint>

#include "antipode/random.hpp"

namespace antipode::host {

uint64_t stream_key(uint64_t seed, const char* purpose);

// The same for a plugin. Whoever does not own a purpose gets another stream for it than its owner,
// so that a model, its loss, a sampler and the host share no numbers.
enum class StreamOwner { host, model, sampler, loss };
uint64_t stream_key(uint64_t seed, const char* purpose, StreamOwner asker);

void random_words(uint64_t key, uint64_t position, uint64_t first, uint64_t blocks,
                  uint32_t* words);

inline Stream random_stream(uint64_t seed, const char* purpose) {
  return {random_words, stream_key(seed, purpose)};
}

}  // namespace antipode::host
