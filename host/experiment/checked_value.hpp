#pragma once

#include <string>
#include <vector>

#include "antipode/abi.h"
#include "host/experiment/document.hpp"

namespace antipode::host {

// What a parameter accepts, as in "a whole number from 1 to 64". For a list, of one element.
std::string accepted_values(const antipode_parameter& parameter);

// One boolean, number or text (a FILE's path as written) of the parameter's type and range.
Value checked_value(const Entry& entry, const antipode_parameter& parameter);

// The text of a name or label: one short line.
std::string checked_name(const Entry& entry);

// The place in `valid` of the entry's text. `what` names the set, as in "sampler plugin".
size_t checked_choice(const Entry& entry, const std::vector<std::string>& valid,
                      std::string_view what);

// Its elements, of which it must have some.
std::span<const Entry> checked_elements(const Entry& entry);

}  // namespace antipode::host
