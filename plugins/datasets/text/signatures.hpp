#pragma once

#include <optional>
#include <string_view>

namespace antipode {

// What a file that starts so is, if it is a known format other than lines of data, and what to do.
std::optional<std::string_view> foreign_format(std::string_view start);

}  // namespace antipode
