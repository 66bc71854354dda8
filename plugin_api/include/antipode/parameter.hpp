#pragma once

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "antipode/abi.h"

namespace antipode {

inline constexpr double unbounded = std::numeric_limits<double>::infinity();

// The one declaration of a setting: validation, `antipode plugins` and defaults all come from it.
//
//   Parameter::real("tau", 2, "Diffusion time").above(0, 50)
class Parameter {
 public:
  static Parameter boolean(const char* name, bool initial, const char* help) {
    Parameter parameter(ANTIPODE_BOOLEAN, name, help);
    parameter.declared_.default_value.integer = initial ? 1 : 0;
    return parameter;
  }
  static Parameter integer(const char* name, int64_t initial, const char* help) {
    Parameter parameter(ANTIPODE_INTEGER, name, help);
    parameter.declared_.default_value.integer = initial;
    return parameter;
  }
  static Parameter real(const char* name, double initial, const char* help) {
    Parameter parameter(ANTIPODE_REAL, name, help);
    parameter.declared_.default_value.real = initial;
    return parameter;
  }
  static Parameter text(const char* name, const char* initial, const char* help) {
    return {ANTIPODE_TEXT, name, help, initial};
  }
  // One of `choices`; the first is the default.
  static Parameter choice(const char* name, std::vector<const char*> choices, const char* help) {
    Parameter parameter = text(name, choices.front(), help);
    parameter.choices_ = std::move(choices);
    parameter.choices_.push_back(nullptr);
    return parameter;
  }
  static Parameter file(const char* name, const char* help) {
    return Parameter(ANTIPODE_FILE, name, help).required();
  }
  static Parameter files(const char* name, const char* help) {
    return Parameter(ANTIPODE_FILE, name, help).list();
  }
  static Parameter sampler(const char* name, const char* initial_plugin, const char* help) {
    return {ANTIPODE_SAMPLER, name, help, initial_plugin};
  }
  // A model's `loss`. The parameters of the plugin that it names stand beside the model's own.
  static Parameter loss(const char* initial_plugin) {
    return {ANTIPODE_LOSS, "loss", "The loss plugin; its parameters go in the same table",
            initial_plugin};
  }

  // Accepts [minimum, maximum].
  Parameter& within(double minimum, double maximum = unbounded) {
    declared_.minimum = minimum;
    declared_.maximum = maximum;
    return *this;
  }
  // Accepts (minimum, maximum].
  Parameter& above(double minimum, double maximum = unbounded) {
    return within(minimum, maximum).flagged(ANTIPODE_ABOVE_MINIMUM);
  }
  // Where tuning usually finds the best value.
  Parameter& usually(double minimum, double maximum) {
    declared_.usual_minimum = minimum;
    declared_.usual_maximum = maximum;
    return *this;
  }
  Parameter& usually_logarithmic(double minimum, double maximum) {
    return usually(minimum, maximum).flagged(ANTIPODE_LOGARITHMIC);
  }
  // abi.h describes these two.
  Parameter& needs(const char* ability) {
    declared_.need = ability;
    return *this;
  }
  Parameter& added() { return flagged(ANTIPODE_ADDED); }
  Parameter& required() { return flagged(ANTIPODE_REQUIRED); }
  // A list of such values, empty by default.
  Parameter& list() { return flagged(ANTIPODE_LIST); }

  // It points into this object.
  antipode_parameter abi() const {
    antipode_parameter declared = declared_;
    declared.choices = choices_.empty() ? nullptr : choices_.data();
    return declared;
  }

 private:
  Parameter(uint32_t type, const char* name, const char* help, const char* text = nullptr)
      : declared_{sizeof declared_, type,      0,       name, help, {},
                  -unbounded,       unbounded, nullptr, 0,    0,    nullptr} {
    declared_.default_value.text = text;
  }
  Parameter& flagged(uint32_t flag) {
    declared_.flags |= flag;
    return *this;
  }

  antipode_parameter declared_;
  std::vector<const char*> choices_;
};

}  // namespace antipode
