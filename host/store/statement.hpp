#pragma once

#include <SQLiteCpp/VariadicBind.h>

#include <cstdint>
#include <string>

#include "host/store/database.hpp"

namespace antipode::host {

// Runs a prepared statement that returns no rows.
template <class... Values>
int execute(SQLite::Statement& statement, const Values&... values) {
  SQLite::bind(statement, values...);
  const int changes = statement.exec();
  statement.reset();
  return changes;
}

// Runs a prepared statement that returns one integer.
template <class... Values>
int64_t integer_from(SQLite::Statement& statement, const Values&... values) {
  SQLite::bind(statement, values...);
  statement.executeStep();
  const int64_t integer = statement.getColumn(0).getInt64();
  statement.reset();
  return integer;
}

// Calls row(statement) for each row of a query.
template <class Row, class... Values>
void for_each_row(SQLite::Database& database, const char* sql, Row row, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  while (statement.executeStep()) row(statement);
}

inline std::string text_at(SQLite::Statement& row, int column) {
  return row.getColumn(column).getString();
}
inline int64_t integer_at(SQLite::Statement& row, int column) {
  return row.getColumn(column).getInt64();
}

// SQLite's integers are signed.
inline int64_t sql_integer(uint64_t value) { return static_cast<int64_t>(value); }

}  // namespace antipode::host
