#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

#include "plugins/datasets/text/lines.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {

// As a separator: any run of spaces and tabs.
inline constexpr std::string_view spaces = " ";

// Cuts rows into trimmed fields. A row with no quoted field is cut in place; libcsv reads the rest.
class FieldSplitter {
 public:
  FieldSplitter(std::string_view separator, bool quotes);
  FieldSplitter(const FieldSplitter&) = delete;
  FieldSplitter& operator=(const FieldSplitter&) = delete;
  ~FieldSplitter() { csv_free(&parser_); }

  // Both results are good until the next call. The first makes the best of any one line. The second
  // reads on while a quoted field is open, and leaves `lines` pointing at the row's first line.
  const Words& split_line(std::string_view line);
  const Words& split_row(std::string_view line, Lines& lines);

 private:
  enum class Parsed { complete, open, malformed };

  void cut(std::string_view line);
  Parsed split(std::string_view line);
  Parsed parse(std::string_view line, unsigned char options);
  Parsed feed(std::string_view line);

  std::string separator_;
  bool by_spaces_;
  bool quotes_;
  csv_parser parser_{};
  std::string unquoted_;
  std::vector<size_t> ends_;  // of the fields in unquoted_
  bool row_ended_ = false;
  Words fields_;
};

// The number of fields up to the last that is not empty.
template <class Fields>
size_t filled_width(const Fields& fields) {
  size_t width = fields.size();
  while (width > 0 && fields[width - 1].empty()) --width;
  return width;
}

}  // namespace antipode
