#include "host/text/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "host/system/folders.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

constexpr int most_lines_shown = 12;
constexpr size_t longest_line_shown = 400;
constexpr size_t log_head_bytes = 16'000;
constexpr size_t log_tail_bytes = 48'000;

// Progress is not worth failing for, so a closed terminal is no error.
void to_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

std::string duration_text(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f}s", seconds);
  const int64_t whole = std::llround(seconds);
  if (whole < 60) return fmt::format("{}s", whole);
  if (whole < 3600) return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  if (whole < 86400) return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
  return fmt::format("{}d{:02}h", whole / 86400, whole / 3600 % 24);
}

Console::Console(Mode mode)
    : silent_(mode == silent),
      terminal_(!silent_ && isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb") {}

void Console::line(std::string_view text) {
  if (silent_) return;
  clear_status();
  to_stderr(printable(std::string(text)) + "\n");
  if (!terminal_) since_output_.lap();
}

bool Console::status_due() const { return since_output_.seconds() >= (terminal_ ? 0.1 : 30); }

void Console::status(std::string_view text) {
  if (!terminal_) return line(text);
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const size_t width = size.ws_col > 1 ? size.ws_col - 1 : 79;
  to_stderr(fmt::format("\r{:.{}}\033[K", printable(std::string(text)), width));
  status_shown_ = true;
  since_output_.lap();
}

void Console::clear_status() {
  if (status_shown_) to_stderr("\r\033[K");
  status_shown_ = false;
}

void ChildLog::add(std::string_view output) {
  for (const char letter : output) {
    if (lines_shown_ > most_lines_shown) break;
    if (letter == '\n') {
      show_line();
    } else if (line_.size() < longest_line_shown) {
      line_ += letter;
    }
  }
  kept_ += output;
  if (kept_.size() > log_head_bytes + log_tail_bytes) {
    const size_t excess = kept_.size() - log_head_bytes - log_tail_bytes;
    kept_.erase(log_head_bytes, excess);
    dropped_ += excess;
  }
}

std::string ChildLog::finish() {
  if (!line_.empty()) show_line();
  if (dropped_ > 0) kept_.insert(log_head_bytes, fmt::format("\n[{} bytes left out]\n", dropped_));
  std::ranges::replace(kept_, '\0', ' ');
  return std::move(kept_);
}

void ChildLog::show_line() {
  if (++lines_shown_ > most_lines_shown) line_ = "(the rest of its output is not shown)";
  console_.line(fmt::format("{}: {}", name_, line_));
  line_.clear();
}

}  // namespace antipode::host
