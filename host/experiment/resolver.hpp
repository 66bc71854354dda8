#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "host/experiment/document.hpp"
#include "host/plugins/registry.hpp"

namespace antipode::host {

// A path as `params` shows it, with nothing of this machine added.
std::string shown_path(const std::string& written);

// Finds the plugins and the files that an experiment's tables name.
class Resolver {
 public:
  // By shown_path.
  using Paths = std::map<std::string, std::filesystem::path>;
  using Files = std::map<std::string, FileValue>;

  // Relative paths start from `folder`. A stored run also gives what its paths and file parameters
  // were found to be.
  Resolver(const Registry& registry, std::filesystem::path folder, Paths paths = {},
           Files files = {})
      : registry_(registry),
        folder_(std::move(folder)),
        stored_paths_(std::move(paths)),
        stored_files_(std::move(files)) {}

  const Registry& registry() const { return registry_; }

  // Absolute. The file need not exist.
  std::filesystem::path expanded(const std::string& written, const Place& place) const;
  // The same for a file that must exist.
  std::filesystem::path file(const std::string& written, const Place& place) const;
  // The files that a pattern such as part_*.csv matches, of which there must be one.
  std::vector<std::filesystem::path> files(const std::string& pattern, const Place& place) const;
  // A plugin's file parameter.
  FileValue hashed_file(const std::string& written, const Place& place) const;

  // The paths met so far whose meaning depends on the environment.
  const Paths& variable_paths() const { return variable_paths_; }

 private:
  const Registry& registry_;
  std::filesystem::path folder_;
  Paths stored_paths_;
  Files stored_files_;
  mutable Paths variable_paths_;
};

}  // namespace antipode::host
