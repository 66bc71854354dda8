#include "host/experiment/checked_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "host/experiment/suggestion.hpp"

namespace antipode::host {
namespace {

constexpr size_t max_name_bytes = 200;

std::string range_text(const antipode_parameter& parameter) {
  const bool has_maximum = std::isfinite(parameter.maximum);
  const std::string at_most = fmt::format("at most {}", parameter.maximum);
  if (!std::isfinite(parameter.minimum)) return has_maximum ? " of " + at_most : "";
  if ((parameter.flags & ANTIPODE_ABOVE_MINIMUM) != 0) {
    return fmt::format(" above {}{}", parameter.minimum, has_maximum ? " and " + at_most : "");
  }
  return has_maximum ? fmt::format(" from {} to {}", parameter.minimum, parameter.maximum)
                     : fmt::format(" of at least {}", parameter.minimum);
}

bool in_range(double number, const antipode_parameter& parameter) {
  return std::isfinite(number) && is_in_range(number, parameter);
}

[[noreturn]] void refuse_value(const Entry& entry, std::string_view accepted) {
  entry.place.refuse(fmt::format("'{}' must be {}, not {}", entry.key, accepted, entry.shown()));
}

}  // namespace

std::string accepted_values(const antipode_parameter& parameter) {
  switch (parameter.type) {
    case ANTIPODE_BOOLEAN:
      return "true or false";
    case ANTIPODE_INTEGER:
      return "a whole number" + range_text(parameter);
    case ANTIPODE_REAL:
      return "a number" + range_text(parameter);
    case ANTIPODE_FILE:
      return "a file's path";
    case ANTIPODE_SAMPLER:
      return "a static sampler's name or table";
    case ANTIPODE_LOSS:
      return "a loss plugin's name";
    default:
      if (parameter.choices == nullptr) return "text in quotes";
      return fmt::format("one of {}", fmt::join(texts_of(parameter.choices), ", "));
  }
}

Value checked_value(const Entry& entry, const antipode_parameter& parameter) {
  const auto* integer = entry.as<int64_t>();
  const auto* real = entry.as<double>();
  const auto* text = entry.as<std::string>();
  if (parameter.type == ANTIPODE_BOOLEAN) {
    if (entry.as<bool>() != nullptr) return entry.scalar;
  } else if (parameter.type == ANTIPODE_INTEGER) {
    if (integer != nullptr && in_range(static_cast<double>(*integer), parameter)) return {*integer};
  } else if (parameter.type == ANTIPODE_REAL) {
    if (integer != nullptr || real != nullptr) {
      // Adding zero turns -0 into 0, so that the two are one setting.
      const double number = real != nullptr ? *real + 0.0 : static_cast<double>(*integer);
      if (in_range(number, parameter)) return {number};
    }
  } else if (integer != nullptr && parameter.type == ANTIPODE_TEXT) {
    // As for a column that goes by name or by number.
    return checked_value({entry.key, entry.place, entry.form, {fmt::to_string(*integer)}},
                         parameter);
  } else if (text != nullptr && text->find('\0') == std::string::npos) {
    if (parameter.choices != nullptr) {
      checked_choice(entry, texts_of(parameter.choices), fmt::format("value of '{}'", entry.key));
    }
    return entry.scalar;
  }
  refuse_value(entry, accepted_values(parameter));
}

std::string checked_name(const Entry& entry) {
  const auto* text = entry.as<std::string>();
  if (text == nullptr) refuse_value(entry, "text in quotes");
  if (text->empty() || text->size() > max_name_bytes ||
      std::ranges::any_of(*text, [](unsigned char byte) { return std::iscntrl(byte) != 0; })) {
    refuse_value(entry, fmt::format("one line of 1 to {} bytes", max_name_bytes));
  }
  return *text;
}

size_t checked_choice(const Entry& entry, const std::vector<std::string>& valid,
                      std::string_view what) {
  const auto* text = entry.as<std::string>();
  if (text == nullptr) refuse_value(entry, "text in quotes");
  const auto found = std::ranges::find(valid, *text);
  if (found == valid.end()) {
    entry.place.refuse(
        fmt::format("{} is no {}; {}", entry.shown(), what, suggestion(*text, valid)));
  }
  return static_cast<size_t>(found - valid.begin());
}

std::span<const Entry> checked_elements(const Entry& entry) {
  if (entry.elements().empty()) {
    entry.place.refuse(fmt::format("'{}' is an empty list: give it a value", entry.key));
  }
  return entry.elements();
}

}  // namespace antipode::host
