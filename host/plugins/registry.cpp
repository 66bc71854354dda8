#include "host/plugins/registry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <set>
#include <sstream>

#include "host/plugins/declarations.hpp"
#include "host/system/digest.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

const antipode_plugin* open_entry(const fs::path& path) {
  // Unloading can crash a library that started threads.
  static auto& libraries = *new std::deque<boost::dll::shared_library>;
  try {
    // With lazy binding, a missing symbol would kill the process in mid-run.
    libraries.emplace_back(path, boost::dll::load_mode::rtld_now);
  } catch (const std::exception& error) {
    // Boost wraps the loader's reason in words of its own, and ends on an unrelated errno.
    const std::string_view text = error.what();
    const size_t begin = text.find("message: ");
    const size_t end = text.rfind("): ");
    const bool wrapped = begin != std::string_view::npos && end != std::string_view::npos;
    throw InputError(fmt::format("cannot be loaded ({})",
                                 wrapped ? text.substr(begin + 9, end - begin - 9) : text));
  }
  constexpr const char* entry = "antipode_plugin_entry";
  if (!libraries.back().has(entry)) {
    throw InputError(fmt::format("is no Antipode plugin: it does not export {}", entry));
  }
  return libraries.back().get<decltype(antipode_plugin_entry)>(entry)();
}

}  // namespace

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

Plugin load_plugin(const fs::path& library) {
  const fs::path path = fs::absolute(library).lexically_normal();
  const std::string digest = file_digest(path);
  try {
    const antipode_plugin* abi = open_entry(path);
    check_declarations(abi);
    return {abi, path, digest};
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}", path.string(), error.what()));
  }
}

Registry::Registry(const std::vector<fs::path>& folders, std::deque<Plugin> first)
    : plugins_(std::move(first)) {
  for (const fs::path& folder : folders) {
    std::error_code missing;
    std::set<fs::path> libraries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
      if (entry.path().extension() == ".so") libraries.insert(entry.path());
    }
    for (const fs::path& library : libraries) add(library);
  }
}

void Registry::add(const fs::path& library) {
  try {
    Plugin plugin = load_plugin(library);
    const Plugin* earlier = find(plugin.kind(), plugin.name());
    if (earlier == nullptr) {
      plugins_.push_back(std::move(plugin));
    } else if (earlier->digest != plugin.digest) {
      skipped_.push_back(fmt::format("{} is hidden by {}, which also offers '{}'",
                                     plugin.path.string(), earlier->path.string(), plugin.name()));
    }
  } catch (const InputError& error) {
    skipped_.emplace_back(error.what());
  }
}

const Plugin* Registry::find(Kind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(plugins_, [&](const Plugin& plugin) {
    return plugin.kind() == kind && plugin.name() == name;
  });
  return found == plugins_.end() ? nullptr : &*found;
}

}  // namespace antipode::host
