#include "host/store/database.hpp"

#include <SQLiteCpp/Backup.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <array>
#include <cerrno>

#include "host/artifacts/run_locks.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// Each file name and its text, in the order of their numbers.
constexpr std::pair<const char*, const char*> migrations[]{
#include "migrations.inc"
};
constexpr int schema_version = std::size(migrations);
constexpr int application_id = 0x416e7469;  // "Anti"

constexpr int pause_ms = 10;
constexpr int pauses_in_silence = 100;

// SQLite's busy handler. It also reports a file system that has run out of locks as busy.
int wait_aloud(void* database, int pauses) {
  if (errno == ENOLCK) return 0;
  if (pauses == pauses_in_silence) {
    fmt::print(stderr, "{}\n",
               waiting_message(sqlite3_db_filename(static_cast<sqlite3*>(database), "main")));
  }
  sqlite3_sleep(pause_ms);
  return 1;
}

void wait_when_busy(SQLite::Database& database) {
  sqlite3_busy_handler(database.getHandle(), wait_aloud, database.getHandle());
}
// Checking a larger one would delay each call. Damage there stops the transaction that meets it.
constexpr uintmax_t largest_file_checked = 32'000'000;

// 0 for an empty database.
int checked_version(SQLite::Database& database) {
  SQLite::Statement marks(database,
                          "SELECT application_id, user_version, (SELECT count(*) FROM "
                          "sqlite_master) FROM pragma_application_id, pragma_user_version");
  marks.executeStep();
  const int id = marks.getColumn(0).getInt();
  const int version = marks.getColumn(1).getInt();
  if (id == 0 && version == 0 && marks.getColumn(2).getInt() == 0) return 0;
  if (id != application_id || version < 1) {
    throw InputError(fmt::format("{} is another program's database: name another file with --db",
                                 database.getFilename()));
  }
  if (version > schema_version) {
    throw InputError(fmt::format(
        "{} was written by a newer Antipode (schema {}; this one knows {}): upgrade, or "
        "name another file with --db",
        database.getFilename(), version, schema_version));
  }
  return version;
}

void migrate(SQLite::Database& database) {
  if (checked_version(database) == schema_version) return;
  auto transaction = write_transaction(database);
  // Another process may have come first.
  for (int version = checked_version(database); version < schema_version; ++version) {
    database.exec(migrations[version].second);
  }
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id,
                            schema_version));
  transaction->commit();
}

SQLite::Database connect(const std::filesystem::path& path, int flags) {
  // Absolute, so that SQLite takes no name for a URI or for ":memory:".
  SQLite::Database database(std::filesystem::absolute(path).string(), flags | SQLITE_OPEN_NOMUTEX);
  wait_when_busy(database);
  return database;
}

const char* advice_on(const SQLite::Exception& fault) {
  switch (fault.getErrorCode() & 0xff) {
    case SQLITE_NOTADB:
      return ": name another file with --db";
    case SQLITE_CORRUPT:
      return ": the file is corrupt; restore a copy, or save what is left with sqlite3's .recover";
    case SQLITE_FULL:
    case SQLITE_IOERR:
      return ": the disk may be full; make room and repeat the command, which loses nothing";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      return ": check that it is a file in a folder that exists, and that you may write both";
    case SQLITE_BUSY:
      return ": close the program that holds it, and repeat the command";
    default:
      return "";
  }
}

}  // namespace

SQLite::Database open_for_reading(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) {
    throw InputError(
        fmt::format("there is no database {}: `antipode run` makes one, and --db names another",
                    path.string()));
  }
  return open_if_present(path);
}

SQLite::Database open_if_present(const std::filesystem::path& path) {
  return explaining_faults(path, [&] {
    SQLite::Database database("", SQLITE_OPEN_READWRITE);  // temporary
    if (std::filesystem::exists(path)) {
      // Only a connection that may write can roll back what a killed writer left half done. SQLite
      // falls back to reading where the file is protected.
      SQLite::Database file = connect(path, SQLITE_OPEN_READWRITE);
      if (const int version = checked_version(file); version == schema_version) {
        database = std::move(file);
      } else if (version > 0) {
        SQLite::Backup(database, file).executeStep();
      }
    }
    migrate(database);
    database.exec("PRAGMA query_only = ON");
    return database;
  });
}

SQLite::Database open_for_writing(const std::filesystem::path& path) {
  return explaining_faults(path, [&] {
    SQLite::Database database = connect(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    // Whoever deletes a database means to start again, not to resume.
    if (checked_version(database) == 0) remove_all(RunFiles::checkpoints(path).folder());
    if (file_size(path) <= largest_file_checked) check_every_page(database);
    migrate(database);
    database.exec("PRAGMA foreign_keys = ON; PRAGMA cache_size = -32000");
    return database;
  });
}

bool has_current_schema(const std::filesystem::path& path) {
  SQLite::Database file = connect(path, SQLITE_OPEN_READWRITE);
  return checked_version(file) == schema_version;
}

std::string waiting_message(const std::string& database) {
  return fmt::format(
      "waiting for another program that holds {}, such as a query that is open in a pager or a "
      "notebook",
      database);
}

std::unique_ptr<SQLite::Transaction> write_transaction(SQLite::Database& database) {
  constexpr int attempts_in_silence = 4;
  for (int attempts = 1;; ++attempts) {
    if (auto transaction = write_transaction_if_free(database)) return transaction;
    if (attempts == attempts_in_silence)
      fmt::print(stderr, "{}\n", waiting_message(database.getFilename()));
    // A writer that kept waiting inside SQLite would shut out new readers too.
    sqlite3_sleep(200);
  }
}

std::unique_ptr<SQLite::Transaction> write_transaction_if_free(SQLite::Database& database) {
  std::unique_ptr<SQLite::Transaction> transaction;
  database.setBusyTimeout(100);
  try {
    transaction =
        std::make_unique<SQLite::Transaction>(database, SQLite::TransactionBehavior::EXCLUSIVE);
  } catch (const SQLite::Exception& fault) {
    if (fault.getErrorCode() != SQLITE_BUSY) throw;
  }
  wait_when_busy(database);
  return transaction;
}

void check_every_page(SQLite::Database& database) {
  if (database.execAndGet("PRAGMA quick_check(1)").getString() != "ok") {
    throw SQLite::Exception("it fails SQLite's check", SQLITE_CORRUPT);
  }
}

void throw_database_error(const std::filesystem::path& path, const SQLite::Exception& fault) {
  const int code = fault.getErrorCode() & 0xff;
  if (code == SQLITE_IOERR || code == SQLITE_BUSY) {
    if (const auto advice = missing_locks_advice(path))
      throw InputError(path.string() + ": " + *advice);
  }
  throw InputError(fmt::format("{}: {}{}", path.string(), fault.what(), advice_on(fault)));
}

}  // namespace antipode::host
