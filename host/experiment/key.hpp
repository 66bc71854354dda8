// The one declaration of a key of [split], [train] or [eval].
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>
#include "antipode/parameter.hpp"
#include "host/experiment/checked_value.hpp"
#include "host/experiment/grid.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

inline Parameter whole_number(const char* name, double least, double most = 1e9) {
  return Parameter::integer(name, 0, "").within(least, most);
}

// A key of the file, the member of `Spec` that it sets, and when it has an effect. That may depend
// on other settings, which `Context` holds. An enumeration's key lists its choices in its order.
template <class Spec, class Context>
struct Key {
  using Condition = bool (*)(const Spec&, const Context&);

  template <class Member>
  Key(Parameter declared, Member Spec::*member, Condition condition = nullptr)
      : parameter(std::move(declared)), has_effect(condition) {
    const std::vector<std::string> choices = texts_of(parameter.abi().choices);
    set = [member, choices](Spec& spec, const Value& value) {
      if constexpr (std::is_enum_v<Member>) {
        const auto choice = std::ranges::find(choices, std::get<std::string>(value.held));
        spec.*member = static_cast<Member>(choice - choices.begin());
      } else if constexpr (std::is_integral_v<Member> && !std::is_same_v<Member, bool>) {
        spec.*member = static_cast<Member>(std::get<int64_t>(value.held));
      } else if constexpr (std::is_same_v<Member, std::optional<double>>) {
        spec.*member = std::get<double>(value.held);
      } else {
        spec.*member = std::get<Member>(value.held);
      }
    };
    get = [member, choices](const Spec& spec) -> Json {
      if constexpr (std::is_enum_v<Member>) {
        return choices.at(static_cast<size_t>(spec.*member));
      } else if constexpr (std::is_same_v<Member, std::optional<double>>) {
        return (spec.*member).value_or(0);
      } else {
        return spec.*member;
      }
    };
  }

  Parameter parameter;
  Condition has_effect;  // null for always
  std::function<void(Spec&, const Value&)> set;
  std::function<Json(const Spec&)> get;
};

// The keys of one table. Their defaults are those of `Spec`.
template <class Spec, class Context>
struct Keys {
  std::vector<antipode_parameter> declared() const {
    std::vector<antipode_parameter> parameters;
    for (const auto& key : all) parameters.push_back(key.parameter.abi());
    return parameters;
  }

  Spec spec(const Combination& combination) const {
    Spec result;
    for (const auto& key : all) {
      const auto given = combination.settings.find(key.parameter.abi().name);
      if (given != combination.settings.end()) key.set(result, given->second);
    }
    return result;
  }

  // Only the settings that have an effect.
  Json params(const Spec& spec, const Context& context) const {
    Json fields = Json::object();
    for (const auto& key : all) {
      if (key.has_effect == nullptr || key.has_effect(spec, context)) {
        fields[key.parameter.abi().name] = key.get(spec);
      }
    }
    return fields;
  }

  std::vector<Key<Spec, Context>> all;
};

}  // namespace antipode::host
