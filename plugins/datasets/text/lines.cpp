#include "plugins/datasets/text/lines.hpp"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "plugins/datasets/text/signatures.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

Parameter Lines::skip_parameter() {
  return Parameter::integer("skip", 0, "Lines at the top that are no part of the data").within(0);
}

Lines::Lines(std::string name, const Reader& bytes, const Host& host, uint64_t skip)
    : name_(std::move(name)), bytes_(bytes), host_(host), skip_(skip) {}

const std::deque<Lines::Line>& Lines::sample() {
  constexpr size_t most_lines = 200;
  constexpr size_t most_bytes = size_t{1} << 20U;
  if (!sample_.empty()) return sample_;
  for (size_t size = 0; sample_.size() < most_lines && size < most_bytes;) {
    const auto line = read_filled_line();
    if (!line) break;
    sample_.push_back({number_, std::string(*line)});
    size += line->size();
  }
  return sample_;
}

void Lines::require_plain_rows() {
  if (sample().empty()) return;
  const std::string first = lower_case(sample_.front().text);
  point_at(sample_.front().number);
  if (first.starts_with("%%matrixmarket")) fail(R"(for this file, set plugin = "matrix_market")");
  if (first.starts_with("{\"") || first.starts_with("[{")) {
    fail(R"(this is JSON. Set plugin = "jsonl")");
  }
}

std::optional<std::string_view> Lines::next() {
  if (!sample_.empty()) {
    number_ = sample_.front().number;
    replayed_ = std::move(sample_.front().text);
    sample_.pop_front();
    return replayed_;
  }
  if (const auto line = read_filled_line()) return line;
  for (const auto& [heading, tally] : std::exchange(tallies_, {})) {
    note(fmt::format("{}: {}, from line {}", heading, tally.count, tally.first_line));
  }
  return std::nullopt;
}

std::optional<std::string_view> Lines::read_filled_line() {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  while (auto line = read_line()) {
    // Files that were joined have one in the middle too.
    if (line->starts_with(byte_order_mark)) line->remove_prefix(byte_order_mark.size());
    if (trimmed(*line).empty()) continue;
    if (number_ > skip_) return line;
    tally("lines left out by `skip`");
  }
  return std::nullopt;
}

std::optional<std::string_view> Lines::read_line() {
  for (;; refill()) {
    const char* text = buffer_.c_str() + start_;
    const size_t length = std::strcspn(text, "\r\n");
    const size_t end = start_ + length;
    const bool zero_byte = end < buffer_.size() && text[length] == '\0';
    if (zero_byte || length > max_line_bytes) {
      point_at(lines_read_ + 1);
      fail(zero_byte
               ? "it holds a zero byte, so the file is binary or UTF-16. Save the pairs as UTF-8 "
                 "text"
               : fmt::format("the line is longer than the limit of {} MiB", max_line_bytes >> 20U));
    }
    // The byte after a CR has to be there too.
    if (!ended_ && end + 1 >= buffer_.size()) continue;
    if (start_ == buffer_.size()) return std::nullopt;
    const bool crlf = text[length] == '\r' && text[length + 1] == '\n';
    start_ = std::min(buffer_.size(), end + (crlf ? 2 : 1));
    number_ = ++lines_read_;
    return std::string_view(text, length);
  }
}

void Lines::refill() {
  buffer_.erase(0, std::exchange(start_, 0));
  const size_t kept = buffer_.size();
  const size_t wanted = std::max(kept, size_t{1} << 16U);
  buffer_.resize(kept + wanted);
  const size_t length = bytes_.read_some(buffer_.data() + kept, wanted);
  buffer_.resize(kept + length);
  ended_ = length < wanted;
  if (lines_read_ > 0) return;
  if (const auto format = foreign_format(buffer_)) {
    point_at(1);
    fail(*format);
  }
}

void Lines::fail(std::string_view fault) const {
  throw Error(fmt::format("{}:{}: {}", name_, number_, fault));
}

void Lines::note(std::string_view remark) const { host_.log(fmt::format("{}: {}", name_, remark)); }

void Lines::tally(std::string_view heading) {
  ++tallies_.try_emplace(heading, Tally{number_}).first->second.count;
}

}  // namespace antipode
