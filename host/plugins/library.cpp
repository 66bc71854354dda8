#include "host/plugins/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <boost/dll/shared_library.hpp>
#include <deque>
#include "host/plugins/declarations.hpp"
#include "host/plugins/description.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

using boost::dll::shared_library;

shared_library& open_library(const std::filesystem::path& path) {
  // Unloading can crash a library that started threads.
  static auto& libraries = *new std::deque<shared_library>;
  try {
    // With lazy binding, a missing symbol would kill the process in mid-run.
    return libraries.emplace_back(path, boost::dll::load_mode::rtld_now);
  } catch (const std::exception& error) {
    // Boost wraps the loader's reason in words of its own, and ends on an unrelated errno.
    const std::string_view text = error.what();
    const size_t begin = text.find("message: ");
    const size_t end = text.rfind("): ");
    const bool wrapped = begin != std::string_view::npos && end != std::string_view::npos;
    throw InputError(fmt::format("cannot be loaded ({})",
                                 wrapped ? text.substr(begin + 9, end - begin - 9) : text));
  }
}

const antipode_plugin* checked_entry(shared_library& library) {
  constexpr const char* entry = "antipode_plugin_entry";
  if (!library.has(entry)) {
    throw InputError(fmt::format("is no Antipode plugin: it does not export {}", entry));
  }
  const antipode_plugin* abi = library.get<decltype(antipode_plugin_entry)>(entry)();
  check_declarations(abi);
  return abi;
}

const link_map& link_map_of(void* handle) {
  link_map* map = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, &map);
  return *map;
}

// Where the loader has found the libraries that this one names.
std::vector<std::filesystem::path> linked_libraries(const shared_library& library) {
  const link_map& map = link_map_of(library.native());
  const ElfW(Dyn)* strings = map.l_ld;
  while (strings->d_tag != DT_STRTAB) ++strings;
  std::vector<std::filesystem::path> paths;
  for (const ElfW(Dyn)* entry = map.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag != DT_NEEDED) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as integers.
    const auto* name = reinterpret_cast<const char*>(strings->d_un.d_ptr + entry->d_un.d_val);
    if (void* found = dlopen(name, RTLD_NOW | RTLD_NOLOAD))
      paths.emplace_back(link_map_of(found).l_name);
  }
  return paths;
}

template <class Load>
Plugin naming_faults(const PluginBuild& build, Load load) try {
  return load();
} catch (const InputError& error) {
  throw InputError(fmt::format("{} {}", build.path.string(), error.what()));
}

}  // namespace

Plugin load_plugin(const std::filesystem::path& library) {
  const PluginBuild build = read_build(library);
  return naming_faults(build, [&] {
    shared_library& loaded = open_library(build.path);
    Plugin plugin = loaded_plugin(checked_entry(loaded), build);
    plugin.build.dependencies = linked_libraries(loaded);
    // Whoever is still editing a plugin has made no promise about it.
    if (plugin.abi->numerics != nullptr && !build.dirty) {
      plugin.build.numerics = plugin.abi->numerics;
    }
    return plugin;
  });
}

Plugin load_plugin(const PluginBuild& build, const std::filesystem::path& file) {
  const bool is_unchanged = read_build(file).digest == build.digest;
  return naming_faults(build, [&] {
    if (!is_unchanged)
      throw InputError("has changed since the run was planned: repeat the command");
    // One that another machine keeps elsewhere is left to the loader's own search.
    for (const auto& dependency : build.dependencies) dlopen(dependency.c_str(), RTLD_NOW);
    return loaded_plugin(checked_entry(open_library(absolute(file))), build);
  });
}

}  // namespace antipode::host
