#include <fmt/core.h>

#include <charconv>

#include "antipode/dataset.hpp"
#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/values.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

// NIST's coordinate format. Ids are the indices as written, from 1, and values are ratings.
class MatrixMarketDataset {
 public:
  static About about() {
    return {"matrix_market",
            "A sparse matrix in the Matrix Market coordinate format",
            {Parameter::choice("users", {"rows", "columns"}, "Which side the users are")}};
  }

  explicit MatrixMarketDataset(const Setup& setup)
      : host_(setup.host()), users_in_rows_(setup.text("users") == "rows") {}

  void parse(const std::string& name, const Reader& bytes, const RecordSink& sink) const {
    Lines lines(name, bytes, host_);
    const auto first = lines.next();
    if (!first) return;
    const Banner banner = read_banner(*first, lines);

    Words words;
    if (!next_words(lines, words, 3)) lines.fail("the file ends before the line of sizes");
    const uint64_t rows = whole_number(words[0], 0, UINT64_MAX, "number of rows", lines);
    const uint64_t columns = whole_number(words[1], 0, UINT64_MAX, "number of columns", lines);
    const uint64_t declared = whole_number(words[2], 0, UINT64_MAX, "number of entries", lines);
    if (banner.symmetric && rows != columns) lines.fail("a symmetric matrix has to be square");

    uint64_t entries = 0;
    while (next_words(lines, words, banner.pattern ? 2 : 3)) {
      if (++entries > declared) {
        lines.fail(fmt::format("there are more than the {} entries declared", declared));
      }
      std::string user = std::to_string(whole_number(words[0], 1, rows, "row", lines));
      std::string item = std::to_string(whole_number(words[1], 1, columns, "column", lines));
      if (!users_in_rows_) std::swap(user, item);
      const auto rating = banner.pattern ? absent : plain_number(words[2]);
      if (!rating) lines.fail(fmt::format("the value {} is no number", shown(words[2])));
      sink.add(make_record(user, item, *rating));
      if (banner.symmetric && user != item) sink.add(make_record(item, user, *rating));
    }
    if (entries < declared) {
      lines.fail(fmt::format("the file ends after {} of the {} entries declared. Is it cut off?",
                             entries, declared));
    }
  }

 private:
  struct Banner {
    bool pattern;
    bool symmetric;
  };

  static Banner read_banner(std::string_view line, const Lines& lines) {
    const std::string lower = lower_case(line);
    Words words;
    split_words(lower, words);
    if (words.size() != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix") {
      lines.fail(fmt::format(
          R"({} is no banner like '%%MatrixMarket matrix coordinate real general'. For plain )"
          R"(rows of users and items, set plugin = "table")",
          shown(line)));
    }
    const auto require = [&](std::string_view word, const Words& known) {
      if (std::ranges::find(known, word) != known.end()) return;
      lines.fail(
          fmt::format("the matrix is {}. Save it as a sparse one of real numbers: "
                      "'coordinate real general'",
                      shown(word)));
    };
    require(words[2], {"coordinate"});
    require(words[3], {"real", "double", "integer", "unsigned-integer", "pattern"});
    require(words[4], {"general", "symmetric"});
    return {words[3] == "pattern", words[4] == "symmetric"};
  }

  static bool next_words(Lines& lines, Words& words, size_t count) {
    while (const auto line = lines.next()) {
      if (trimmed(*line).starts_with('%')) continue;
      split_words(*line, words);
      if (words.size() == count) return true;
      lines.fail(fmt::format("{} has {} numbers, not {}", shown(*line), words.size(), count));
    }
    return false;
  }

  static uint64_t whole_number(std::string_view text, uint64_t least, uint64_t most,
                               std::string_view what, const Lines& lines) {
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end()) {
      lines.fail(fmt::format("the {} {} is no whole number", what, shown(text)));
    }
    if (value < least || value > most) {
      lines.fail(fmt::format("the {} {} is outside {} to {}", what, value, least, most));
    }
    return value;
  }

  Host host_;
  bool users_in_rows_;
};

}  // namespace antipode

ANTIPODE_EXPORT_DATASET(antipode::MatrixMarketDataset)
