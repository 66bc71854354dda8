#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "antipode/bytes.hpp"
#include "antipode/host.hpp"
#include "antipode/parameter.hpp"

namespace antipode {

inline constexpr size_t max_line_bytes = size_t{16} << 20U;

// The lines of a file that are not blank, whatever ends them, and without byte order marks.
class Lines {
 public:
  struct Line {
    uint64_t number;
    std::string text;
  };

  static Parameter skip_parameter();

  // The first `skip` lines, blank or not, are left out.
  Lines(std::string name, const Reader& bytes, const Host& host, uint64_t skip = 0);

  // The first lines, which `next` still returns afterwards.
  const std::deque<Line>& sample();

  // Fails if the first line is JSON or Matrix Market, which could pass for rows of ids.
  void require_plain_rows();

  // The text is good until the next call.
  std::optional<std::string_view> next();

  // The line that messages are about: the last one returned, unless moved.
  uint64_t number() const { return number_; }
  void point_at(uint64_t number) { number_ = number; }

  [[noreturn]] void fail(std::string_view fault) const;
  void note(std::string_view remark) const;

  // Counts the line under a heading. The counts are logged when the file ends.
  void tally(std::string_view heading);

 private:
  struct Tally {
    uint64_t first_line;
    uint64_t count = 0;
  };

  std::optional<std::string_view> read_filled_line();
  std::optional<std::string_view> read_line();
  void refill();

  std::string name_;
  Reader bytes_;
  Host host_;
  uint64_t skip_;
  std::string buffer_;
  size_t start_ = 0;  // of what the buffer has left
  bool ended_ = false;
  uint64_t lines_read_ = 0;
  uint64_t number_ = 0;
  std::deque<Line> sample_;
  std::string replayed_;
  std::map<std::string_view, Tally> tallies_;  // the headings are literals
};

}  // namespace antipode
