// Turns a C++ class into a plugin. Its abilities follow from the member functions that it has.
#pragma once

#include <utility>
#include <vector>

#include "antipode/abi.h"
#include "antipode/bytes.hpp"
#include "antipode/error.hpp"
#include "antipode/parameter.hpp"
#include "antipode/setup.hpp"

// antipode_add_plugin sets this from its NUMERICS. It is kept out of the source, so that a plugin
// which starts as a copy of another does not inherit the promise.
#ifndef ANTIPODE_NUMERICS
#define ANTIPODE_NUMERICS nullptr
#endif

namespace antipode {

// What a plugin class returns from its `static About about()`.
struct About {
  const char* name;
  const char* help;
  std::vector<Parameter> parameters = {};
  std::vector<const char*> needs = {};  // a sampler's, of the model
  std::vector<const char*> uses = {};   // ANTIPODE_WITH_DISLIKES or ANTIPODE_WITH_TIMES
  // As in antipode_plugin.
  std::vector<const char*> defaults = {};
  uint32_t least_negatives = 0;
  double gram_entry_bytes = 0;
};

enum class Scope : uint32_t { all = ANTIPODE_STATE_ALL, weights = ANTIPODE_STATE_WEIGHTS };

namespace detail {

using Abilities = std::vector<antipode_ability>;

template <class T>
struct Instance {
  Instance(const antipode_plugin& plugin, const antipode_setup& given)
      : setup(plugin, given), object(setup) {}

  const Setup setup;
  T object;
};

template <class T>
Instance<T>& held(void* instance) {
  return *static_cast<Instance<T>*>(instance);
}

template <class T>
T& self(void* instance) {
  return held<T>(instance).object;
}

template <class T>
void add_state_ability(Abilities& abilities) {
  if constexpr (requires { &T::save; }) {
    static constexpr antipode_state table{
        sizeof table,
        [](void* instance, uint32_t scope, const antipode_writer* writer) {
          return guarded([&] { self<T>(instance).save(Scope{scope}, Writer(*writer)); });
        },
        [](void* instance, uint32_t scope, const antipode_reader* reader) {
          return guarded([&] { self<T>(instance).load(Scope{scope}, Reader(*reader)); });
        }};
    abilities.push_back({ANTIPODE_STATE, &table});
  }
}

// Owns all that T's `antipode_plugin` points to.
template <class T>
class Description {
 public:
  Description(uint32_t kind, Abilities abilities)
      : about_(T::about()), abilities_(std::move(abilities)) {
    for (const Parameter& parameter : about_.parameters) declared_.push_back(parameter.abi());
    for (const antipode_parameter& parameter : declared_) parameters_.push_back(&parameter);
    parameters_.push_back(nullptr);
    add_state_ability<T>(abilities_);
    for (const char* name : about_.uses) abilities_.push_back({name, nullptr});
    abilities_.push_back({nullptr, nullptr});
    about_.needs.push_back(nullptr);
    about_.defaults.push_back(nullptr);
    plugin = {sizeof plugin,
              ANTIPODE_ABI_VERSION,
              kind,
              about_.name,
              about_.help,
              parameters_.data(),
              abilities_.data(),
              about_.needs.data(),
              create,
              destroy,
              ANTIPODE_NUMERICS,
              about_.defaults.data(),
              about_.least_negatives,
              about_.gram_entry_bytes};
  }

  static inline antipode_plugin plugin{};

 private:
  static antipode_error create(const antipode_setup* setup, void** instance) {
    return guarded([&] { *instance = new Instance<T>(plugin, *setup); });
  }
  static void destroy(void* instance) { delete &held<T>(instance); }

  About about_;
  Abilities abilities_;
  std::vector<antipode_parameter> declared_;
  std::vector<const antipode_parameter*> parameters_;
};

template <class T>
const antipode_plugin* describe(uint32_t kind, Abilities abilities) {
  static const Description<T> description(kind, std::move(abilities));
  return &Description<T>::plugin;
}

}  // namespace detail
}  // namespace antipode

#define ANTIPODE_EXPORT(description) \
  extern "C" const antipode_plugin* antipode_plugin_entry() { return description; }
