#include <fmt/core.h>

#include <optional>
#include <set>

#include "antipode/dataset.hpp"
#include "plugins/datasets/adjacency/id_shapes.hpp"
#include "plugins/datasets/adjacency/list_patterns.hpp"
#include "plugins/datasets/text/columns.hpp"
#include "plugins/datasets/text/dense_matrix.hpp"
#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

constexpr std::string_view list_marks = "[,;]\"";

bool is_header(const Words& words) {
  if (words.empty()) return false;
  const size_t colon = words[0].find(':');
  const std::string_view second = words.size() > 1                  ? words[1]
                                  : colon == std::string_view::npos ? ""
                                                                    : words[0].substr(colon + 1);
  return !has_digit(words[0]) && is_usual_name(user_role, words[0]) &&
         lower_case(second).starts_with("item") &&
         (colon == std::string_view::npos || !has_digit(second));
}

// Splits the line. Returns whether it is a list.
bool split_list(std::string_view line, Words& words) {
  split_words(line, words, list_marks);
  return !words.empty() && !is_comment(line) && !is_header(words);
}

// Whether a colon ends the user, as in 1:7 8. It does not where all users start alike, as in
// user:1 and user:2.
bool has_colon_layout(const std::vector<Words>& lists) {
  std::set<std::string_view> starts;
  size_t colons = 0;
  for (const Words& words : lists) {
    const size_t colon = words[0].find(':');
    if (colon == std::string_view::npos && (words.size() == 1 || !words[1].starts_with(':')))
      continue;
    ++colons;
    starts.insert(words[0].substr(0, colon));
  }
  return 2 * colons > lists.size() &&
         (starts.size() > 1 || has_digit(*starts.begin()) || lists.size() == 1);
}

void cut_at_colon(Words& words) {
  if (const size_t colon = words[0].find(':'); colon != std::string_view::npos) {
    if (colon == 0) return;
    if (colon + 1 < words[0].size()) words.insert(words.begin() + 1, words[0].substr(colon + 1));
    words[0] = words[0].substr(0, colon);
  } else if (words.size() > 1 && words[1].starts_with(':')) {
    words[1].remove_prefix(1);
    if (words[1].empty()) words.erase(words.begin() + 1);
  }
}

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
            {Parameter::choice("first", {"auto", "user", "count", "verbatim"},
                               "What a line starts with: the user, or the number of its items. "
                               "verbatim is user, with no check of the layout"),
             Lines::skip_parameter()}};
  }

  explicit AdjacencyDataset(const Setup& setup)
      : host_(setup.host()), first_(setup.text("first")), skip_(setup.integer<uint64_t>("skip")) {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) {
    Lines lines(name, bytes, host_, skip_);
    lines.require_plain_rows();
    const bool checked = first_ != "verbatim";
    const SampleFindings sample = checked ? check_sample(lines) : SampleFindings();
    IdShapes shapes;
    Doubts doubts;
    Words words;
    while (const auto line = lines.next()) {
      if (!split_list(*line, words)) {
        lines.tally("comments, headers and rows of bare separators");
        continue;
      }
      if (sample.colons) {
        cut_at_colon(words);
      } else if (words[0].size() > 1 && words[0].ends_with(':')) {
        words[0].remove_suffix(1);
      }
      if (checked) shapes.see(words, lines);
      if (first_ == "auto") doubts.see(words, lines.number());
      const std::string user = user_of(words, lists_++, lines);
      if (words.size() == 1) lines.tally("users with no item");
      for (const std::string_view item : std::span(words).subspan(1)) {
        sink.add(make_record(user, item));
      }
    }
    shapes.raise(lines);
    doubts.raise(lines);
    if (sample.fault) {
      lines.point_at(sample.first_line);
      lines.fail(*sample.fault);
    }
  }

 private:
  struct SampleFindings {
    bool colons = false;  // whether one ends each user
    uint64_t first_line = 0;
    std::optional<std::string> fault;  // raised last, since the other checks give better advice
  };

  SampleFindings check_sample(Lines& lines) const {
    SampleFindings found;
    std::vector<Words> lists;
    for (const Lines::Line& line : lines.sample()) {
      if (Words words; split_list(line.text, words)) lists.push_back(std::move(words));
      if (found.first_line == 0 && !lists.empty()) found.first_line = line.number;
    }
    refuse_dense_matrix(lists, lines);
    found.colons = has_colon_layout(lists);
    // Right counts show that the words are the items.
    if (first_ == "count") return found;
    if (found.colons) std::ranges::for_each(lists, cut_at_colon);
    if (const auto sign = sign_of_other_layout(lists)) {
      found.fault = fmt::format("{}. {}", *sign, layout_advice);
    } else if (const auto doubt = first_ == "auto" ? doubt_about_ids(lists) : std::nullopt) {
      found.fault = fmt::format(R"({}. {}. If each word really is one id, set first = "user")",
                                *doubt, layout_advice);
    }
    return found;
  }

  // With counts, users are numbered from 0 in the file's order.
  std::string user_of(const Words& words, uint64_t list, const Lines& lines) const {
    const std::string_view first = words.front();
    if (first_ != "count") return std::string(first);
    if (!starts_with_count(words)) {
      lines.fail(fmt::format(R"(first = "count", but {} is followed by {} items)", shown(first),
                             words.size() - 1));
    }
    return std::to_string(list);
  }

  Host host_;
  std::string first_;
  uint64_t skip_;
  uint64_t lists_ = 0;  // of all files that are read as one
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::AdjacencyDataset)
