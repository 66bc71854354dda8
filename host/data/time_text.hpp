// A time as the experiment file and the messages spell it. A date counts in seconds since 1970.
#pragma once

#include <optional>
#include <string>

namespace antipode::host {

// A date in UTC where the number may well be one, and else the number.
std::string time_text(double time);

// Reads a number, or a date such as 2024-01-31 or 2024-01-31T23:59:00+01:00. No zone means UTC.
std::optional<double> parse_time(const std::string& text);

}  // namespace antipode::host
