#pragma once

#include <filesystem>
#include "host/plugins/plugin.hpp"

namespace antipode::host {

// Private copies of the plugins and the files that runs are planned with, so that users can go on
// editing and building. Each has its own name, in a folder that its content names.
class InputCopies {
 public:
  explicit InputCopies(const std::filesystem::path& database);

  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path path(const PluginBuild& build) const;
  std::filesystem::path path(const FileValue& file) const;

  // Copies it, unless a sound copy is there. Throws InputError if it has changed since it was
  // hashed, and std::system_error if there is no room.
  void keep(const PluginBuild& build) const;
  void keep(const FileValue& file) const;

  // Takes the copies that these lack.
  void add_from(const InputCopies& other) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace antipode::host
