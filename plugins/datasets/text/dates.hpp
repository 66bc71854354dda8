#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace antipode {

// Both give seconds since 1970. A time with no zone counts as UTC.

// 2024-01-31, then perhaps T or a space and 23:59[:59[.5]], then perhaps Z, UTC or +01[:00].
std::optional<double> iso_time(std::string_view text);

// `format` is strptime's.
std::optional<double> formatted_time(std::string_view text, const std::string& format);

}  // namespace antipode
