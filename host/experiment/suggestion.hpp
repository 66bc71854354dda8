#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace antipode::host {

// Whether the one may be the other, mistyped.
bool is_near(std::string_view wrong, std::string_view name);

// The end of a message about a wrong name: the nearest of `valid`, or all of them if none is near.
std::string suggestion(std::string_view wrong, const std::vector<std::string>& valid);

}  // namespace antipode::host
