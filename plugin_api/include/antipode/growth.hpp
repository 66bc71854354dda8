#pragma once

#include <algorithm>
#include <cstring>

namespace antipode {

// A copy of one of the ABI's structs that start with `size`, with zeros for the fields that its
// writer did not know yet.
template <class Struct>
Struct whole(const Struct* written) {
  Struct copy{};
  std::memcpy(&copy, written, std::min<size_t>(written->size, sizeof copy));
  copy.size = sizeof copy;
  return copy;
}

}  // namespace antipode
