#include "host/train/saved_outcome.hpp"

#include <type_traits>

#include "host/train/saved_fields.hpp"

namespace antipode::host {
namespace {

// One list of fields serves writing and reading, so the two cannot drift apart.
template <class T, class Visit>
void for_each_field(T& value, Visit visit) {
  using Plain = std::remove_const_t<T>;
  const auto each = [&](auto&... fields) { (visit(fields), ...); };
  if constexpr (std::is_same_v<Plain, Score>) {
    each(value.split, value.metric, value.value);
  } else if constexpr (std::is_same_v<Plain, GroupScore>) {
    each(value.grouping, value.group, value.metric, value.value, value.users);
  } else if constexpr (std::is_same_v<Plain, CurvePoint>) {
    each(value.epoch, value.steps, value.seconds, value.scores);
  } else {
    each(value.epochs, value.steps, value.best_epoch, value.skipped_examples, value.seconds,
         value.curve, value.results, value.groups);
  }
}

template <class T>
void write_field(const Writer& writer, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    writer.write(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    write_sequence(writer, value);
  } else if constexpr (requires { value.size(); }) {
    writer.write<uint64_t>(value.size());
    for (const auto& element : value) write_field(writer, element);
  } else {
    for_each_field(value, [&](const auto& field) { write_field(writer, field); });
  }
}

template <class T>
void read_field(const Reader& reader, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    value = reader.read<T>();
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = read_sequence<std::string>(reader);
  } else if constexpr (requires { value.size(); }) {
    value.resize(reader.read<uint64_t>());
    for (auto& element : value) read_field(reader, element);
  } else {
    for_each_field(value, [&](auto& field) { read_field(reader, field); });
  }
}

}  // namespace

void write_outcome(const Writer& writer, const Outcome& outcome) { write_field(writer, outcome); }

Outcome read_outcome(const Reader& reader) {
  Outcome outcome;
  read_field(reader, outcome);
  return outcome;
}

}  // namespace antipode::host
