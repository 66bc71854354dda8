#include "host/plugins/plugin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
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

bool adds_need(const Configured& configured, const antipode_parameter& parameter) {
  return parameter.need != nullptr && std::visit(
                                          []<class Held>(const Held& held) {
                                            if constexpr (std::is_arithmetic_v<Held>)
                                              return held != 0;
                                            return false;
                                          },
                                          configured.value_of(parameter).held);
}

}  // namespace

std::string_view kind_name(Kind kind) {
  constexpr std::array names{"dataset", "sampler", "model", "loss"};
  return names.at(static_cast<size_t>(kind) - 1);
}

std::vector<std::string> texts_of(const char* const* list) {
  std::vector<std::string> texts;
  for (; list != nullptr && *list != nullptr; ++list) texts.emplace_back(*list);
  return texts;
}

bool is_in_range(double number, const antipode_parameter& parameter) {
  const bool excluded =
      (parameter.flags & ANTIPODE_ABOVE_MINIMUM) != 0 && number == parameter.minimum;
  return number >= parameter.minimum && number <= parameter.maximum && !excluded;
}

std::string Plugin::full_name() const { return fmt::format("{}/{}", kind_name(kind()), abi->name); }

std::string Plugin::code_digest() const {
  if (build.numerics.empty()) return build.digest;
  // A fingerprint takes the settings by their order alone.
  Digest digest;
  digest.add(full_name()).add(build.numerics);
  for (const antipode_parameter* parameter : parameters()) {
    if ((parameter->flags & ANTIPODE_ADDED) == 0) digest.add(parameter->name);
  }
  return digest.hex();
}

std::vector<const antipode_parameter*> Plugin::parameters() const {
  std::vector<const antipode_parameter*> declared;
  for (const auto* next = abi->parameters; *next != nullptr; ++next) declared.push_back(*next);
  return declared;
}

const antipode_parameter* Plugin::parameter(std::string_view name) const {
  for (const auto* next = abi->parameters; *next != nullptr; ++next) {
    if ((*next)->name == name) return *next;
  }
  return nullptr;
}

bool Plugin::takes_loss() const {
  const antipode_parameter* loss = parameter(loss_key);
  return loss != nullptr && loss->type == ANTIPODE_LOSS;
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

std::vector<std::string> Configured::needs() const {
  std::vector<std::string> names = plugin->needs();
  for (const antipode_parameter* parameter : plugin->parameters()) {
    if (adds_need(*this, *parameter) && parameter->need != std::string_view(ANTIPODE_PROBABILITIES))
      names.emplace_back(parameter->need);
  }
  return names;
}

const antipode_parameter* Configured::parameter_that_needs(std::string_view ability) const {
  for (const antipode_parameter* parameter : plugin->parameters()) {
    if (adds_need(*this, *parameter) && parameter->need == ability) return parameter;
  }
  return nullptr;
}

const Configured* Configured::loss() const {
  if (!plugin->takes_loss()) return nullptr;
  return std::get<std::shared_ptr<const Configured>>(settings.at(std::string(loss_key)).held).get();
}

bool is_as_before(const Configured& configured, const antipode_parameter& parameter) {
  return (parameter.flags & ANTIPODE_ADDED) != 0 &&
         fingerprint(configured.value_of(parameter), &Plugin::code_digest) ==
             fingerprint(default_value(parameter), &Plugin::code_digest);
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
    if (is_as_before(configured, *parameter)) continue;
    if ((parameter->flags & ANTIPODE_ADDED) != 0) digest.add(parameter->name);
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
