#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <SQLiteCpp/Transaction.h>

#include <filesystem>
#include <memory>

namespace antipode::host {

// Opens a results database for queries. Throws InputError if it is missing, foreign, newer or
// corrupt. It changes no file: an older one is read through a migrated copy.
SQLite::Database open_for_reading(const std::filesystem::path& path);

// The same, but a missing database reads as an empty one.
SQLite::Database open_if_present(const std::filesystem::path& path);

// The same for the one who writes: creates a missing database, and migrates an older one.
SQLite::Database open_for_writing(const std::filesystem::path& path);

bool has_current_schema(const std::filesystem::path& path);

// Reads all of the file, and throws SQLite::Exception if any of it is damaged.
void check_every_page(SQLite::Database& database);

// Throws InputError with what the fault means for this database, and what to do.
[[noreturn]] void throw_database_error(const std::filesystem::path& path,
                                       const SQLite::Exception& fault);

// Calls `work`. Damage deep in a file, or a full disk, shows only when a statement meets it.
template <class Work>
auto explaining_faults(const std::filesystem::path& path, Work&& work) {
  try {
    return work();
  } catch (const SQLite::Exception& fault) {
    throw_database_error(path, fault);
  }
}

// All or nothing. It waits for a reader in mid-query, says so, and lets other readers in meanwhile.
std::unique_ptr<SQLite::Transaction> write_transaction(SQLite::Database& database);

// Null if another connection is reading or writing, and does not end within a moment.
std::unique_ptr<SQLite::Transaction> write_transaction_if_free(SQLite::Database& database);

std::string waiting_message(const std::string& database);

}  // namespace antipode::host
