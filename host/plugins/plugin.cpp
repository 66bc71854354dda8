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

std::string Plugin::full_name() const { return fmt::format("{}/{}", kind_name(kind()), abi->name); }

std::string Plugin::code_digest() const {
  if (build.numerics.empty()) return build.digest;
  // A fingerprint takes the settings by their order alone.
  Digest digest;
  digest.add(full_name()).add(build.numerics);
  for (const antipode_parameter* parameter : parameters()) digest.add(parameter->name);
  return digest.hex();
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

std::string fingerprint(const Value& value, const CodeDigest& code) {
  Digest digest;
  std::visit(
      [&]<class Held>(const Held& held) {
        if constexpr (std::is_same_v<Held, FileValue>) {
          digest.add(held.digest);
        } else if constexpr (std::is_same_v<Held, std::vector<Value>>) {
          for (const Value& element : held) digest.add(fingerprint(element, code));
        } else if constexpr (std::is_same_v<Held, std::shared_ptr<const Configured>>) {
          digest.add(fingerprint(*held, code));
        } else {
          digest.add(fmt::format("{}", held));
        }
      },
      value.held);
  return digest.hex();
}

std::string fingerprint(const Configured& configured, const CodeDigest& code) {
  Digest digest;
  digest.add(code(*configured.plugin));
  for (const antipode_parameter* parameter : configured.plugin->parameters()) {
    digest.add(fingerprint(configured.value_of(*parameter), code));
  }
  return digest.hex();
}

void Dependencies::add(const Configured& configured) {
  plugins.push_back(configured.plugin);
  for (const auto& [name, value] : configured.settings) add(value);
}

void Dependencies::add(const Value& value) {
  if (const auto* file = std::get_if<FileValue>(&value.held)) {
    files.push_back(file);
  } else if (const auto* named = std::get_if<std::shared_ptr<const Configured>>(&value.held)) {
    add(**named);
  } else if (const auto* elements = std::get_if<std::vector<Value>>(&value.held)) {
    for (const Value& element : *elements) add(element);
  }
}

}  // namespace antipode::host
