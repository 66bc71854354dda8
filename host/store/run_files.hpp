// What lies beside a database, in the folder DATABASE.files.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "host/system/files.hpp"

namespace antipode::host {

std::filesystem::path files_folder(const std::filesystem::path& database);

// A folder with a file for each run: its format's version, a digest, and the content.
class RunFiles {
 public:
  static RunFiles weights(const std::filesystem::path& database);
  static RunFiles checkpoints(const std::filesystem::path& database);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const std::string& identity) const { return folder_ / identity; }

  // Atomic. Throws std::system_error.
  void save(const std::string& identity, std::string_view content) const;
  // Nothing if the file is missing, damaged or of another format.
  std::optional<std::string> load(const std::string& identity) const;
  void remove(const std::string& identity) const;

 private:
  explicit RunFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path folder_;
};

// Which runs some live process is working on. A claim is a lock, so it ends with its process.
class Claims {
 public:
  enum class Access { look, claim };

  // A process may have only one of these for a database at a time.
  Claims(const std::filesystem::path& database, Access access);

  bool try_claim(const std::string& identity) const;
  void release(const std::string& identity) const;
  bool held_elsewhere(const std::string& identity) const;

 private:
  FileDescriptor file_;
};

// Removes what killed workers left half written of these runs. Slurm tasks share the folder, so the
// files of other runs may be in use.
void remove_partial_files(const RunFiles& files, const std::set<std::string_view>& runs,
                          const Claims& claims);

}  // namespace antipode::host
