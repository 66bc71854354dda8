#include "host/plugins/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

namespace fs = std::filesystem;

std::vector<fs::path> plugin_folders(const std::vector<fs::path>& given) {
  std::vector<fs::path> folders = given;
  for (const fs::path& folder : given) {
    if (!fs::is_directory(folder)) {
      throw InputError(fmt::format("--plugins {}: no such folder", folder.string()));
    }
  }
  std::istringstream listed(environment("ANTIPODE_PLUGINS").value_or(""));
  for (std::string folder; std::getline(listed, folder, ':');) folders.emplace_back(folder);
  folders.push_back(executable_path().parent_path() / "plugins");
  folders.push_back(executable_path().parent_path());
  return folders;
}

std::vector<fs::path> libraries_in(const std::vector<fs::path>& folders) {
  std::vector<fs::path> libraries;
  for (const fs::path& folder : folders) {
    std::error_code missing;
    std::set<fs::path> sorted;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
      if (entry.path().extension() == ".so") sorted.insert(entry.path());
    }
    libraries.insert(libraries.end(), sorted.begin(), sorted.end());
  }
  return libraries;
}

Registry::Registry(const std::vector<fs::path>& folders, std::deque<Plugin> first)
    : plugins_(std::move(first)) {
  for (const fs::path& library : libraries_in(folders)) {
    try {
      add(load_plugin(library));
    } catch (const InputError& error) {
      skip(error.what());
    }
  }
}

void Registry::add(Plugin plugin) {
  const Plugin* earlier = find(plugin.kind(), plugin.name());
  if (earlier == nullptr) {
    plugins_.push_back(std::move(plugin));
  } else if (earlier->build.digest != plugin.build.digest) {
    skip(fmt::format("{} is hidden by {}, which also offers '{}'", plugin.build.path.string(),
                     earlier->build.path.string(), plugin.name()));
  }
}

const Plugin* Registry::find(std::string_view full_name) const {
  const auto found = std::ranges::find(plugins_, full_name, &Plugin::full_name);
  return found == plugins_.end() ? nullptr : &*found;
}

const Plugin* Registry::find(Kind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(plugins_, [&](const Plugin& plugin) {
    return plugin.kind() == kind && plugin.name() == name;
  });
  return found == plugins_.end() ? nullptr : &*found;
}

}  // namespace antipode::host
