#include "host/data/time_text.hpp"

#include <fmt/chrono.h>
#include <toml++/toml.h>

#include <chrono>
#include <cmath>

namespace antipode::host {
namespace {

constexpr time_t day_seconds = 86400;

double seconds_of(const toml::date_time& moment) {
  const auto& [date, clock, zone] = moment;
  const std::chrono::sys_days day = std::chrono::year(date.year) / date.month / date.day;
  const int minutes = 60 * clock.hour + clock.minute - (zone ? zone->minutes : 0);
  return static_cast<double>(day_seconds * day.time_since_epoch().count() + 60 * minutes +
                             clock.second) +
         clock.nanosecond / 1e9;
}

}  // namespace

std::string time_text(double time) {
  // From 1973 to 2096.
  if (time < 1e8 || time > 4e9 || time != std::floor(time)) return fmt::format("{}", time);
  const auto seconds = static_cast<time_t>(time);
  return seconds % day_seconds == 0 ? fmt::format("{:%F}", fmt::gmtime(seconds))
                                    : fmt::format("{:%FT%T}", fmt::gmtime(seconds));
}

std::optional<double> parse_time(const std::string& text) try {
  const toml::table table = toml::parse("time = " + text);
  const auto value = table["time"];
  if (const auto date = value.value<toml::date>()) return seconds_of(toml::date_time(*date));
  if (const auto moment = value.value<toml::date_time>()) return seconds_of(*moment);
  if (const auto* whole = value.as_integer()) return static_cast<double>(whole->get());
  const auto* real = value.as_floating_point();
  if (real == nullptr || !std::isfinite(real->get())) return std::nullopt;
  return real->get();
} catch (const toml::parse_error&) {
  return std::nullopt;
}

}  // namespace antipode::host
