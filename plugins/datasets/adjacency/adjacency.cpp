#include <fmt/core.h>

#include <set>

#include "antipode/dataset.hpp"
#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

bool starts_with_count(const Words& words) {
  return words.front() == std::to_string(words.size() - 1);
}

// Almost any text parses as adjacency lists. This gathers the signs that a file is something else.
class Doubts {
 public:
  void see(const Words& words, uint64_t line) {
    if (lists_++ == 0) {
      first_line_ = line;
      width_ = words.size();
    }
    counted_ += starts_with_count(words) ? 1 : 0;
    if (words.size() != width_) width_ = 0;
    if (words.size() > 2 && users_.size() + repeats_ < most_remembered) {
      repeats_ += users_.emplace(words.front()).second ? 0 : 1;
    }
    if (!has_digit(words.front())) {
      ++wordy_;
      last_wordy_list_ = lists_;
      last_wordy_line_ = line;
    }
  }

  void raise(Lines& lines) const {
    lines.point_at(first_line_);
    if (counted_ > 0 && counted_ * 10 >= lists_ * 9) {
      lines.fail(R"(the lines start with the number of items that follow, as CiteULike's do. Set )"
                 R"(first = "count" or, if those numbers are user ids, first = "user")");
    }
    if (repeats_ > 0 && (width_ != 0 || repeats_ >= users_.size())) {
      lines.fail(
          R"(users repeat from line to line, as in a table of ratings. Set plugin = "table" )"
          R"(or, if all but the first field are items, first = "user")");
    }
    if (wordy_ > 0 && wordy_ == last_wordy_list_ && 2 * wordy_ < lists_) {
      lines.fail(fmt::format(
          R"(this looks like a title, since every later user id has a digit. Set skip = {} or, if )"
          R"(it is a user, first = "user")",
          last_wordy_line_));
    }
  }

 private:
  static constexpr size_t most_remembered = 10000;

  uint64_t lists_ = 0;
  uint64_t first_line_ = 0;
  uint64_t counted_ = 0;
  size_t width_ = 0;  // of every line, or 0
  std::set<std::string> users_;
  size_t repeats_ = 0;
  uint64_t wordy_ = 0;  // user ids with no digit
  uint64_t last_wordy_list_ = 0;
  uint64_t last_wordy_line_ = 0;
};

}  // namespace

class AdjacencyDataset {
 public:
  static About about() {
    return {"adjacency",
            "A line for each user, with all its items",
            {Parameter::choice("first", {"auto", "user", "count"},
                               "What a line starts with: the user, or the number of its items"),
             Lines::skip_parameter()}};
  }

  explicit AdjacencyDataset(const Setup& setup)
      : host_(setup.host()), first_(setup.text("first")), skip_(setup.integer<uint64_t>("skip")) {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) const {
    Lines lines(name, bytes, host_, skip_);
    lines.require_plain_rows();
    Doubts doubts;
    Words words;
    uint64_t lists = 0;
    while (const auto line = lines.next()) {
      split_words(*line, words, "[,;]\"");
      if (words.empty() || is_comment(*line) || is_header(words)) {
        lines.tally("comments, headers and rows of bare separators");
        continue;
      }
      if (first_ == "auto") doubts.see(words, lines.number());
      const std::string user = user_of(words, lists++, lines);
      if (words.size() == 1) lines.tally("users with no item");
      for (const std::string_view item : std::span(words).subspan(1)) {
        sink.add(make_record(user, item));
      }
    }
    doubts.raise(lines);
  }

 private:
  static bool is_header(const Words& words) {
    return words.size() > 1 && !has_digit(words[0]) && is_usual_name(user_role, words[0]) &&
           lower_case(words[1]).starts_with("item");
  }

  // With counts, users are numbered from 0 in the file's order.
  std::string user_of(const Words& words, uint64_t list, const Lines& lines) const {
    std::string_view first = words.front();
    if (first_ != "count") {
      if (first.ends_with(':')) first.remove_suffix(1);
      return std::string(first);
    }
    if (!starts_with_count(words)) {
      lines.fail(fmt::format(R"(first = "count", but {} is followed by {} items)", shown(first),
                             words.size() - 1));
    }
    return std::to_string(list);
  }

  Host host_;
  std::string first_;
  uint64_t skip_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::AdjacencyDataset)
