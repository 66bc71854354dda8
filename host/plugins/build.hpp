#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace antipode::host {

// One binary of a plugin.
struct PluginBuild {
  std::filesystem::path path;
  std::string digest;         // of the binary
  std::string numerics = {};  // as it declares them, unless it was built from uncommitted changes
  std::string commit = {};    // empty if it was not built from a git repository
  bool dirty = false;
  // The libraries that it links. It may find them from its own folder, which a copy of it cannot.
  std::vector<std::filesystem::path> dependencies = {};

  // Whether the two are known to compute the same numbers.
  bool computes_like(const PluginBuild& other) const {
    return digest == other.digest || (!numerics.empty() && numerics == other.numerics);
  }

  void serialize(auto& archive) { archive(path, digest, numerics, commit, dirty, dependencies); }
};

// What the file tells without being loaded: the digest, and the commit that antipode_add_plugin has
// appended. Throws InputError if it cannot be read.
PluginBuild read_build(const std::filesystem::path& library);

}  // namespace antipode::host
