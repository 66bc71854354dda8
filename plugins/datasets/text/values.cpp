#include "plugins/datasets/text/values.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "antipode/dataset.hpp"
#include "plugins/datasets/text/dates.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

// Reads 1,234.5 or 1.234,5, as `decimal` and `thousands` say.
std::optional<double> marked_number(std::string_view text, char decimal, char thousands) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const std::string_view whole = text.substr(sign, text.find(decimal) - sign);
  const bool grouped = whole.find(thousands) != std::string_view::npos;
  if (grouped && (whole.size() % 4 == 0 || whole.starts_with('0'))) return std::nullopt;
  std::string plain(sign, '-');
  for (size_t n = 0; n < whole.size(); ++n) {
    const bool gap = grouped && (whole.size() - n) % 4 == 0;
    if (gap != (whole[n] == thousands)) return std::nullopt;
    if (!gap) plain += whole[n];
  }
  const std::string_view rest = text.substr(sign + whole.size());
  if (!rest.empty()) plain.append(".").append(rest.substr(1));
  return plain_number(plain);
}

}  // namespace

std::optional<double> plain_number(std::string_view text) {
  // Most are whole, and those parse several times faster as such.
  if (int64_t whole = 0; all_digits(text) && text.size() < 16) {
    std::from_chars(text.begin(), text.end(), whole);
    return static_cast<double>(whole);
  }
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::optional<std::string> float_as_integer(std::string_view text) {
  const size_t point = text.find('.');
  if (point == std::string_view::npos || (point > 1 && text.starts_with('0'))) return std::nullopt;
  const auto value = plain_number(text);
  if (!value || *value != std::floor(*value) || std::abs(*value) >= 0x1p53) return std::nullopt;
  return std::to_string(static_cast<int64_t>(*value));
}

bool is_missing(std::string_view text) {
  static constexpr std::array words{"",    "na",   "n/a",  "#n/a", "nan",
                                    "nat", "null", "none", "\\n",  "<na>"};
  return text.size() <= 4 && std::ranges::find(words, lower_case(text)) != words.end();
}

std::optional<double> truth_value(std::string_view text) {
  const std::string lower = lower_case(text);
  if (lower == "true" || lower == "yes" || lower == "t" || lower == "y") return 1;
  if (lower == "false" || lower == "no" || lower == "f" || lower == "n") return 0;
  return std::nullopt;
}

bool is_number(std::string_view text) {
  return marked_number(text, '.', ',') || marked_number(text, ',', '.');
}

bool is_beyond_ratings(std::string_view text) { return plain_number(text).value_or(0) >= 1000; }

std::vector<Parameter> ValueReader::parameters() {
  return {Parameter::choice("decimal", {"auto", "point", "comma"}, "The decimal mark"),
          Parameter::text("time_format", "",
                          "For times that are neither numbers nor ISO dates, such as %d/%m/%Y")};
}

ValueReader::ValueReader(const Setup& setup)
    : points_(setup.text("decimal") != "comma"),
      commas_(setup.text("decimal") != "point"),
      time_format_(setup.text("time_format")) {}

std::optional<double> ValueReader::number(std::string_view text, const Lines& lines) const {
  if ((points_ && trust_points_) || text.find('.') == std::string_view::npos) {
    if (const auto plain = plain_number(text)) return plain;
  }
  const auto with_point = points_ ? marked_number(text, '.', ',') : std::nullopt;
  const auto with_comma = commas_ ? marked_number(text, ',', '.') : std::nullopt;
  if (with_point && with_comma && *with_point != *with_comma) {
    lines.fail(fmt::format(R"({} may be {} or {}. Set decimal = "point" or "comma")", shown(text),
                           *with_point, *with_comma));
  }
  return with_point ? with_point : with_comma;
}

std::optional<double> ValueReader::date(std::string_view text) const {
  return time_format_.empty() ? iso_time(text) : formatted_time(text, time_format_);
}

double ValueReader::rating(std::string_view text, const Lines& lines) const {
  if (const auto value = number(text, lines)) return *value;
  if (const auto value = truth_value(text)) return *value;
  if (is_missing(text)) return absent;
  lines.fail(fmt::format(
      R"(the rating {} is no number. Correct it, or set `rating` to another column. If words say which rows are pairs, list those in `where` and set `rating` to "none")",
      shown(text)));
}

double ValueReader::time(std::string_view text, const Lines& lines) const {
  if (const auto value = date(text)) return *value;
  if (const auto value = time_format_.empty() ? number(text, lines) : std::nullopt) return *value;
  if (is_missing(text)) return absent;
  lines.fail(fmt::format(
      R"(the time {} {}. Set `time_format` (such as "%d/%m/%Y %H:%M"), or set `time` to another )"
      R"(column or to "none")",
      shown(text),
      time_format_.empty() ? "is neither a number nor an ISO date like 2024-01-31T23:59:00"
                           : "is no date of the form " + shown(time_format_)));
}

}  // namespace antipode
