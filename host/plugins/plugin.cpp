#include "host/plugins/plugin.hpp"

#include <fmt/core.h>

#include <span>

#include "antipode/setup.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {
namespace {

Value scalar_value(uint32_t type, const antipode_value& value) {
  switch (type) {
    case ANTIPODE_BOOLEAN:
      return {value.integer != 0};
    case ANTIPODE_INTEGER:
      return {value.integer};
    case ANTIPODE_REAL:
      return {value.real};
    default:
      return {std::string(value.text == nullptr ? "" : value.text)};
  }
}

}  // namespace

std::string_view kind_name(Kind kind) {
  if (kind == Kind::dataset) return "dataset";
  return kind == Kind::sampler ? "sampler" : "model";
}

std::vector<const antipode_parameter*> Plugin::parameters() const {
  std::vector<const antipode_parameter*> declared;
  for (const auto* next = abi->parameters; *next != nullptr; ++next) declared.push_back(*next);
  return declared;
}

std::vector<std::string> Plugin::needs() const {
  std::vector<std::string> names;
  for (const auto* next = abi->needs; *next != nullptr; ++next) names.emplace_back(*next);
  return names;
}

bool Plugin::can(std::string_view ability) const {
  return find_ability(abi->abilities, ability) != nullptr;
}

Value default_value(const antipode_parameter& parameter) {
  const antipode_value& value = parameter.default_value;
  if ((parameter.flags & ANTIPODE_LIST) == 0) return scalar_value(parameter.type, value);
  std::vector<Value> elements;
  for (const antipode_value& element : std::span(value.elements, value.element_count)) {
    elements.push_back(scalar_value(parameter.type, element));
  }
  return {elements};
}

Value Configured::value_of(const antipode_parameter& parameter) const {
  const auto set = settings.find(parameter.name);
  return set == settings.end() ? default_value(parameter) : set->second;
}

std::string fingerprint(const Value& value) {
  Digest digest;
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, FileValue>) {
          digest.add(held.digest);
        } else if constexpr (std::is_same_v<Held, std::vector<Value>>) {
          for (const Value& element : held) digest.add(fingerprint(element));
        } else if constexpr (std::is_same_v<Held, std::shared_ptr<const Configured>>) {
          digest.add(fingerprint(*held));
        } else {
          digest.add(fmt::format("{}", held));
        }
      },
      value.held);
  return digest.hex();
}

std::string fingerprint(const Configured& configured) {
  Digest digest;
  digest.add(configured.plugin->digest);
  for (const antipode_parameter* parameter : configured.plugin->parameters()) {
    digest.add(fingerprint(configured.value_of(*parameter)));
  }
  return digest.hex();
}

}  // namespace antipode::host
