// Fields of varying length in a checkpoint: a 64-bit count, then the elements.
#pragma once

#include <cstdint>

#include "antipode/bytes.hpp"

namespace antipode::host {

template <class Sequence>
void write_sequence(const Writer& writer, const Sequence& values) {
  writer.write<uint64_t>(values.size());
  writer.write_all(values);
}

template <class Sequence>
Sequence read_sequence(const Reader& reader) {
  Sequence values;
  values.resize(reader.read<uint64_t>());
  reader.read_all(values);
  return values;
}

}  // namespace antipode::host
