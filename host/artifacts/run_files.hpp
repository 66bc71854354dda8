// What lies beside a database, in the folder DATABASE.files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace antipode::host {

std::filesystem::path files_folder(const std::filesystem::path& database);

// Writes a file there, atomically, unless that would leave the database no room for its results.
// Throws std::system_error.
void write_beside_database(const std::filesystem::path& path,
                           std::initializer_list<std::string_view> parts);

// A folder with a file for each run: its format's version, a digest, and the content.
class RunFiles {
 public:
  static RunFiles weights(const std::filesystem::path& database);
  static RunFiles checkpoints(const std::filesystem::path& database);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const std::string& identity) const { return folder_ / identity; }

  // Atomic. Throws std::system_error.
  void save(const std::string& identity, std::string_view content) const;
  // Nothing if the file is missing or damaged. Throws InputError if it cannot be read, or is of a
  // later format.
  std::optional<std::string> load(const std::string& identity) const;
  void remove(const std::string& identity) const;

 private:
  explicit RunFiles(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path folder_;
};

}  // namespace antipode::host
