// Values as bytes, for another process of the same executable.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "host/data/dataset.hpp"
#include "host/store/ledger.hpp"

namespace antipode::host {
namespace packing {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

// Bindings, so that a member which is added to one of these cannot be forgotten here.
template <class T>
auto members(T& value) {
  using Type = std::remove_const_t<T>;
  if constexpr (std::is_same_v<Type, Lists>) {
    auto& [a, b] = value;
    return std::tie(a, b);
  } else if constexpr (std::is_same_v<Type, Score>) {
    auto& [a, b, c] = value;
    return std::tie(a, b, c);
  } else if constexpr (std::is_same_v<Type, HeldOut> || std::is_same_v<Type, CurvePoint>) {
    auto& [a, b, c, d] = value;
    return std::tie(a, b, c, d);
  } else if constexpr (std::is_same_v<Type, GroupScore>) {
    auto& [a, b, c, d, e] = value;
    return std::tie(a, b, c, d, e);
  } else if constexpr (std::is_same_v<Type, RunEnd>) {
    auto& [a, b, c, d, e, f, g] = value;
    return std::tie(a, b, c, d, e, f, g);
  } else {
    static_assert(std::is_same_v<Type, Dataset> || std::is_same_v<Type, Outcome>);
    auto& [a, b, c, d, e, f, g, h] = value;
    return std::tie(a, b, c, d, e, f, g, h);
  }
}

// Calls copy(pointer, length) for each run of bytes in `value`, in a fixed order.
template <class T, class Copy>
void walk(T& value, const Copy& copy) {
  if constexpr (Plain<T>) {
    copy(&value, sizeof value);
  } else if constexpr (requires { value.data(); }) {
    uint64_t size = value.size();
    copy(&size, sizeof size);
    if constexpr (!std::is_const_v<T>) value.resize(size);
    if constexpr (Plain<typename T::value_type>) {
      if (size > 0) copy(value.data(), size * sizeof(typename T::value_type));
    } else {
      for (auto& element : value) walk(element, copy);
    }
  } else {
    std::apply([&](auto&... member) { (walk(member, copy), ...); }, members(value));
  }
}

}  // namespace packing

template <class T>
std::string pack(const T& value) {
  std::string bytes;
  packing::walk(value, [&](const void* from, size_t length) {
    bytes.append(static_cast<const char*>(from), length);
  });
  return bytes;
}

// Takes the value off the front of `bytes`.
template <class T>
T unpack_front(std::string_view& bytes) {
  T value{};
  packing::walk(value, [&](void* to, size_t length) {
    if (length > bytes.size()) throw std::runtime_error("a worker's answer is cut off");
    std::memcpy(to, bytes.data(), length);
    bytes.remove_prefix(length);
  });
  return value;
}

template <class T>
T unpack(std::string_view bytes) {
  return unpack_front<T>(bytes);
}

}  // namespace antipode::host
