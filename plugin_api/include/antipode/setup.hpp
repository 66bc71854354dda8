#pragma once

#include <span>
#include <string>
#include <string_view>

#include "antipode/abi.h"
#include "antipode/error.hpp"
#include "antipode/graph.hpp"
#include "antipode/growth.hpp"
#include "antipode/host.hpp"

namespace antipode {

inline const antipode_ability* find_ability(const antipode_ability* abilities,
                                            std::string_view name) {
  for (; abilities != nullptr && abilities->name != nullptr; ++abilities) {
    if (name == abilities->name) return abilities;
  }
  return nullptr;
}

// What a plugin's constructor is given. A copy is good for as long as the plugin lives.
class Setup {
 public:
  Setup(const antipode_plugin& plugin, const antipode_setup& setup)
      : plugin_(&plugin), setup_(whole(&setup)) {}

  Host host() const { return Host(*setup_.host); }
  Graph graph() const { return Graph(*setup_.graph); }

  // For a sampler that lists them in its `uses`. The times are in the order of graph().items_of.
  std::span<const Item> dislikes_of(User user) const {
    if (setup_.dislike_offsets == nullptr) {
      throw Error("it has no dislikes: list ANTIPODE_WITH_DISLIKES in `uses`, or upgrade Antipode");
    }
    const uint64_t* offsets = setup_.dislike_offsets + user;
    return {setup_.dislike_items + offsets[0], offsets[1] - offsets[0]};
  }
  std::span<const double> times_of(User user) const {
    if (setup_.times == nullptr) {
      throw Error("it has no times: list ANTIPODE_WITH_TIMES in `uses`, or upgrade Antipode");
    }
    return {setup_.times + setup_.graph->user_offsets[user], graph().items_of(user).size()};
  }

  bool boolean(std::string_view name) const { return value(name, ANTIPODE_BOOLEAN).integer != 0; }
  template <class Integer = int64_t>
  Integer integer(std::string_view name) const {
    return static_cast<Integer>(value(name, ANTIPODE_INTEGER).integer);
  }
  template <class Real = double>
  Real real(std::string_view name) const {
    return static_cast<Real>(value(name, ANTIPODE_REAL).real);
  }
  std::string text(std::string_view name) const { return value(name, ANTIPODE_TEXT).text; }
  std::string file(std::string_view name) const { return value(name, ANTIPODE_FILE).text; }
  std::span<const antipode_value> list(std::string_view name, uint32_t type) const {
    const antipode_value& found = value(name, type);
    return {found.elements, found.element_count};
  }

  const antipode_value& value(std::string_view name, uint32_t type) const {
    for (size_t n = 0; plugin_->parameters[n] != nullptr; ++n) {
      const antipode_parameter& declared = *plugin_->parameters[n];
      if (name == declared.name && type == declared.type) return setup_.values[n];
    }
    throw Error("the plugin reads '" + std::string(name) +
                "' but does not declare it as that type");
  }

  // A cache key for work that depends on the first `count` parameters alone.
  std::string fingerprint(size_t count) const {
    std::string key;
    for (const char* each : std::span(setup_.fingerprints, count)) key += each;
    return key;
  }

  const antipode_setup& abi() const { return setup_; }

 private:
  const antipode_plugin* plugin_;
  antipode_setup setup_;
};

}  // namespace antipode
