#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include "host/artifacts/run_files.hpp"
#include "host/system/files.hpp"

namespace antipode::host {

// Who is working on a database, and on which of its runs. A lock ends with its process.
class RunLocks {
 public:
  enum class Access {
    look,
    shared,    // to add to the database; it waits for one who has it alone
    exclusive  // to remove from it; it throws InputError if anybody else is at work
  };

  RunLocks(const std::filesystem::path& database, Access access);

  bool try_lock(const std::string& identity) const;
  void release(const std::string& identity) const;
  bool held_elsewhere(const std::string& identity) const;

  bool try_lock_submitting() const;
  bool database_in_use() const;

 private:
  FileDescriptor file_;
};

// What to tell the user if the file's file system has no locks; otherwise nothing.
std::optional<std::string> missing_locks_advice(const std::filesystem::path& file);

// Removes what killed workers left half written of these runs. Slurm tasks share the folder, so the
// files of other runs may be in use.
void remove_partial_files(const RunFiles& files, const std::set<std::string_view>& runs,
                          const RunLocks& locks);

}  // namespace antipode::host
