// Ratings and times, as files spell them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "antipode/setup.hpp"
#include "plugins/datasets/text/lines.hpp"

namespace antipode {

// A finite number as C writes it.
std::optional<double> plain_number(std::string_view text);

// The digits of a whole number that was written as a float, such as 12.0 or 1.2e+01.
std::optional<std::string> float_as_integer(std::string_view text);

// An empty cell, or a word such as NA or null.
bool is_missing(std::string_view text);

// 1 for true or yes, and 0 for false or no, in any case. Their first letters count too.
std::optional<double> truth_value(std::string_view text);

// Whether some setting of `decimal` makes it a number.
bool is_number(std::string_view text);

// Whether it is a number of 1000 or more, as a year, a day's number or 20240131 is.
bool is_beyond_ratings(std::string_view text);

class ValueReader {
 public:
  static std::vector<Parameter> parameters();
  explicit ValueReader(const Setup& setup);

  // Where semicolons separate the fields, 1.234 may well be a whole number.
  void distrust_points() { trust_points_ = false; }

  bool is_date(std::string_view text) const { return date(text).has_value(); }

  // Both give `absent` for a missing value, and fail the current line for a wrong one.
  double rating(std::string_view text, const Lines& lines) const;
  double time(std::string_view text, const Lines& lines) const;

 private:
  std::optional<double> number(std::string_view text, const Lines& lines) const;
  std::optional<double> date(std::string_view text) const;

  bool points_;
  bool commas_;
  bool trust_points_ = true;
  std::string time_format_;
};

}  // namespace antipode
