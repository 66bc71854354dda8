#include "host/text/row_printer.hpp"

#include <fmt/format.h>

#include "host/system/json.hpp"
#include "host/text/escape.hpp"

namespace antipode::host {
namespace {

// A table is aligned a page at a time, so that memory does not grow with the answer.
constexpr size_t page_rows = 10'000;

std::string exact_text(const RowValue& field) {
  if (const auto* integer = std::get_if<int64_t>(&field)) return fmt::to_string(*integer);
  if (const auto* real = std::get_if<double>(&field)) return fmt::to_string(*real);
  if (const auto* text = std::get_if<std::string>(&field)) return *text;
  return "";
}

std::string json_of(const RowValue& field) {
  if (const auto* text = std::get_if<std::string>(&field)) return json_text(*text);
  if (const auto* real = std::get_if<double>(&field)) return json_text(*real);
  return field.index() == 0 ? "null" : exact_text(field);
}

void print_csv_line(const std::vector<RowValue>& row) {
  std::vector<std::string> cells;
  cells.reserve(row.size());
  for (const RowValue& field : row) {
    const auto* text = std::get_if<std::string>(&field);
    cells.push_back(text != nullptr ? csv_escaped(*text) : exact_text(field));
  }
  // A reader would skip an empty line.
  if (cells.size() == 1 && cells[0].empty()) cells[0] = "\"\"";
  fmt::print("{}\n", fmt::join(cells, ","));
}

}  // namespace

RowPrinter::RowPrinter(std::string format, std::vector<std::string> columns)
    : format_(std::move(format)), columns_(std::move(columns)) {
  if (format_ == "csv") print_csv_line({columns_.begin(), columns_.end()});
  for (const std::string& column : columns_) page_.columns.push_back({column, false, {}});
}

void RowPrinter::add(const std::vector<RowValue>& row) {
  ++rows_;
  if (format_ == "csv") return print_csv_line(row);
  if (format_ == "json") {
    std::vector<std::string> members;
    for (size_t n = 0; n < row.size(); ++n) {
      members.push_back(json_text(columns_[n]) + ": " + json_of(row[n]));
    }
    return fmt::print("{}\n  {{{}}}", rows_ == 1 ? "[" : ",", fmt::join(members, ", "));
  }
  if (page_.rows() == page_rows) print_page();
  for (size_t n = 0; n < row.size(); ++n) {
    const auto* real = std::get_if<double>(&row[n]);
    TableColumn& column = page_.columns[n];
    column.cells.push_back({real != nullptr ? fmt::format("{:.6g}", *real) : exact_text(row[n])});
    column.numeric |= real != nullptr || std::holds_alternative<int64_t>(row[n]);
  }
}

void RowPrinter::finish() {
  if (format_ == "json") fmt::print("{}]\n", rows_ == 0 ? "[" : "\n");
  if (format_ == "table") print_page();
}

void RowPrinter::print_page() {
  const std::string text = table_text(page_);
  const size_t empty_title = 2;
  fmt::print("{}", std::string_view(text).substr(empty_title));
  for (TableColumn& column : page_.columns) column.cells.clear();
}

}  // namespace antipode::host
