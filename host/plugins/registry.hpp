#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/plugins/library.hpp"

namespace antipode::host {

// The folders to search, first to last: `given` (--plugins), ANTIPODE_PLUGINS, and the one beside
// the executable. Throws InputError for a given folder that does not exist.
std::vector<std::filesystem::path> plugin_folders(const std::vector<std::filesystem::path>& given);

// The libraries to try as plugins, in that order.
std::vector<std::filesystem::path> libraries_in(const std::vector<std::filesystem::path>& folders);

// The plugins of some folders. Of two with one kind and name, the first found is used.
class Registry {
 public:
  Registry() = default;
  // Loads them into this process.
  explicit Registry(const std::vector<std::filesystem::path>& folders,
                    std::deque<Plugin> first = {});

  void add(Plugin plugin);
  void skip(std::string reason) { skipped_.push_back(std::move(reason)); }

  const std::deque<Plugin>& plugins() const { return plugins_; }
  const Plugin* find(Kind kind, std::string_view name) const;

  const Plugin* find(std::string_view full_name) const;
  // A line for each library that was left out, with the reason.
  const std::vector<std::string>& skipped() const { return skipped_; }

 private:
  std::deque<Plugin> plugins_;
  std::vector<std::string> skipped_;
};

}  // namespace antipode::host
