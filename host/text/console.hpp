#pragma once

#include <string>
#include <string_view>

#include "host/system/stopwatch.hpp"

namespace antipode::host {

// "42s", "3m05s", "2h10m" or "3d04h".
std::string duration_text(double seconds);

// Standard error. On a terminal the status is one line that is drawn again and again, under the
// others; elsewhere it is a plain line now and then.
class Console {
 public:
  enum Mode { aloud, silent };

  explicit Console(Mode mode = aloud);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_status(); }

  bool is_terminal() const { return terminal_; }

  void line(std::string_view text);
  bool status_due() const;
  void status(std::string_view text);
  void clear_status();

 private:
  bool silent_;
  bool terminal_;
  bool status_shown_ = false;
  Stopwatch since_output_;
};

// What a child prints. Its first lines go to the console, and its start and end are kept.
class ChildLog {
 public:
  ChildLog(Console& console, std::string name) : console_(console), name_(std::move(name)) {}

  void add(std::string_view output);
  std::string finish();

 private:
  void show_line();

  Console& console_;
  std::string name_;
  std::string line_;
  int lines_shown_ = 0;
  std::string kept_;
  size_t dropped_ = 0;
};

}  // namespace antipode::host
