#include "host/schedule/packing.hpp"

#include <type_traits>

#include "host/plugins/instance.hpp"
#include "host/train/saved_fields.hpp"
#include "host/train/saved_outcome.hpp"

namespace antipode::host {
namespace {

// Calls copy(bytes) for each run of bytes in a data set or a part of one, in a fixed order. The
// bindings stop compiling when a member is added, so that it cannot be forgotten here.
template <class T, class Copy>
void walk(T& value, const Copy& copy) {
  using Type = std::remove_const_t<T>;
  const auto walk_all = [&](auto&... members) { (walk(members, copy), ...); };
  if constexpr (std::is_same_v<Type, Dataset>) {
    auto& [users, items, train, by_item, validation, test, train_digest, digest] = value;
    walk_all(users, items, train, by_item, validation, test, train_digest, digest);
  } else if constexpr (std::is_same_v<Type, HeldOut>) {
    auto& [items, cold_items, cold_users, cold_user_pairs] = value;
    walk_all(items, cold_items, cold_users, cold_user_pairs);
  } else if constexpr (std::is_same_v<Type, Lists>) {
    auto& [offsets, values] = value;
    walk_all(offsets, values);
  } else if constexpr (std::is_integral_v<Type>) {
    copy(std::span(&value, 1));
  } else {
    uint64_t size = value.size();
    walk_all(size);
    if constexpr (!std::is_const_v<T>) value.resize(size);
    if constexpr (std::is_integral_v<typename T::value_type>) {
      copy(std::span(value));
    } else {
      for (auto& element : value) walk_all(element);
    }
  }
}

}  // namespace

std::string pack(const Dataset& dataset) {
  std::string bytes;
  bytes.reserve(packed_size(dataset) + 1);  // the child adds one
  const Writer writer(writer_into(bytes));
  walk(dataset, [&](auto values) { writer.write_all(values); });
  return bytes;
}

Dataset unpack_dataset(std::string_view bytes) {
  const Reader reader(reader_over(bytes));
  Dataset dataset;
  walk(dataset, [&](auto values) { reader.read_all(values); });
  return dataset;
}

size_t packed_size(const Dataset& dataset) {
  size_t size = 0;
  walk(dataset, [&](auto values) { size += values.size_bytes(); });
  return size;
}

std::string pack(const RunEnd& end) {
  std::string bytes;
  const Writer writer(writer_into(bytes));
  write_sequence(writer, end.status);
  write_sequence(writer, end.error);
  write_outcome(writer, end.outcome);
  writer.write(end.wall_s);
  writer.write(end.peak_rss_mb);
  writer.write(end.threads);
  return bytes;
}

RunEnd unpack_run_end(std::string_view bytes) {
  const Reader reader(reader_over(bytes));
  return {read_sequence<std::string>(reader),
          read_sequence<std::string>(reader),
          read_outcome(reader),
          reader.read<double>(),
          reader.read<double>(),
          reader.read<uint32_t>()};
}

}  // namespace antipode::host
