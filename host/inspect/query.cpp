#include "host/inspect/query.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <memory>

#include "host/store/database.hpp"
#include "host/system/input_error.hpp"
#include "host/text/row_printer.hpp"

namespace antipode::host {
namespace {

using Prepared = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

[[noreturn]] void refuse_query(SQLite::Database& database) {
  if (database.getErrorCode() != SQLITE_ERROR) throw SQLite::Exception(database.getHandle());
  std::string message = database.getErrorMsg();
  if (message.starts_with("no such")) {
    message += fmt::format(
        "; the views are {}, and \"PRAGMA table_info(runs)\" lists the columns of one",
        database
            .execAndGet("SELECT group_concat(name, ', ') FROM sqlite_master WHERE type = 'view'")
            .getString());
  }
  throw InputError("in the query: " + message);
}

// Null if `sql` holds nothing but blanks and comments. It moves past the statement.
Prepared next_statement(SQLite::Database& database, const char*& sql) {
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(database.getHandle(), sql, -1, &statement, &sql) != SQLITE_OK) {
    refuse_query(database);
  }
  return {statement, sqlite3_finalize};
}

RowValue value_in(sqlite3_stmt* row, int column) {
  switch (sqlite3_column_type(row, column)) {
    case SQLITE_NULL:
      return {};
    case SQLITE_INTEGER:
      return int64_t{sqlite3_column_int64(row, column)};
    case SQLITE_FLOAT:
      return sqlite3_column_double(row, column);
    default: {
      const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
      return std::string(text, text + sqlite3_column_bytes(row, column));
    }
  }
}

void print_answer(SQLite::Database& database, const char* sql, const std::string& format) {
  const Prepared statement = next_statement(database, sql);
  if (!statement || next_statement(database, sql)) {
    throw InputError("give one SQL statement, such as \"SELECT * FROM summary\"");
  }
  const int width = sqlite3_column_count(statement.get());
  if (sqlite3_stmt_readonly(statement.get()) == 0 || width == 0) {
    throw InputError("`antipode sql` only reads: give a statement that returns rows");
  }
  std::vector<std::string> columns(width);
  for (int n = 0; n < width; ++n) columns[n] = sqlite3_column_name(statement.get(), n);
  RowPrinter printer(format, columns);
  std::vector<RowValue> row(width);
  for (int status = 0; (status = sqlite3_step(statement.get())) != SQLITE_DONE;) {
    if (status != SQLITE_ROW) refuse_query(database);
    for (int n = 0; n < width; ++n) row[n] = value_in(statement.get(), n);
    printer.add(row);
  }
  printer.finish();
}

}  // namespace

void print_query(const std::filesystem::path& path, const std::string& sql,
                 const std::string& format) {
  SQLite::Database database = open_for_reading(path);
  explaining_faults(path, [&] { print_answer(database, sql.c_str(), format); });
}

}  // namespace antipode::host
