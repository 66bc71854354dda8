#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/plugins/plugin.hpp"

namespace antipode::host {

// The folders to search, first to last: `given` (--plugins), ANTIPODE_PLUGINS, and the one beside
// the executable. Throws InputError for a given folder that does not exist.
std::vector<std::filesystem::path> plugin_folders(const std::vector<std::filesystem::path>& given);

// Loads a library for good. Throws InputError if it is no usable plugin.
Plugin load_plugin(const std::filesystem::path& library);

// The plugins of some folders. Of two with one kind and name, the first found is used.
class Registry {
 public:
  explicit Registry(const std::vector<std::filesystem::path>& folders,
                    std::deque<Plugin> first = {});

  const std::deque<Plugin>& plugins() const { return plugins_; }
  const Plugin* find(Kind kind, std::string_view name) const;

  // A line for each library that was left out, with the reason.
  const std::vector<std::string>& skipped() const { return skipped_; }

 private:
  void add(const std::filesystem::path& library);

  std::deque<Plugin> plugins_;
  std::vector<std::string> skipped_;
};

}  // namespace antipode::host
