#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "host/text/table.hpp"

namespace antipode::host {

using RowValue = std::variant<std::monostate, int64_t, double, std::string>;

inline const std::vector<std::string> row_formats{"table", "csv", "json"};

// Writes rows to standard output as they come. CSV and JSON keep every digit.
class RowPrinter {
 public:
  // `format` is one of row_formats.
  RowPrinter(std::string format, std::vector<std::string> columns);

  void add(const std::vector<RowValue>& row);
  void finish();

 private:
  void print_page();

  std::string format_;
  std::vector<std::string> columns_;
  size_t rows_ = 0;
  Table page_;
};

}  // namespace antipode::host
