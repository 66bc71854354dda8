#include "host/kit/new_plugin.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "host/system/files.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

const std::vector<std::pair<std::filesystem::path, std::string_view>> template_files{
#include "templates.inc"
};

std::string filled_in(std::string text, std::string_view mark, const std::string& value) {
  for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size()) {
    text.replace(at, mark.size(), value);
  }
  return text;
}

void check_plugin_name(const std::string& name, const Registry& registry) {
  if (name.empty() || name.size() > 64 || name[0] < 'a' ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw InputError(
        fmt::format("'{}' is no plugin name: use up to 64 small letters, digits and "
                    "underscores, with a letter first",
                    name));
  }
  constexpr std::array kept_by_cmake{"all",        "clean",      "help",         "install",
                                     "preinstall", "edit_cache", "rebuild_cache"};
  if (std::ranges::count(kept_by_cmake, name) > 0 ||
      std::ranges::count(registry.plugins(), name, &Plugin::name) > 0) {
    throw InputError(fmt::format("the name '{}' is taken, by a plugin or by CMake", name));
  }
}

}  // namespace

std::string write_plugin_project(const std::string& kind, const std::string& name,
                                 const Registry& registry) {
  if (kind != "sampler" && kind != "model" && kind != "loss" && kind != "dataset") {
    throw InputError(
        fmt::format("'{}' is no kind of plugin: give sampler, loss, model or dataset", kind));
  }
  check_plugin_name(name, registry);
  std::error_code error;
  if (!std::filesystem::create_directory(name, error)) {
    throw InputError(
        fmt::format("cannot create ./{}: {}", name, error ? error.message() : "it exists"));
  }
  const std::string package = executable_path().parent_path().parent_path() / "cmake" / "Antipode";
  for (const auto& [path, text] : template_files) {
    if (path.parent_path() != "all" && path.parent_path() != kind) continue;
    write_file_atomically(
        name / path.filename(),
        filled_in(filled_in(std::string(text), "@NAME@", name), "@PACKAGE@", package));
  }
  return fmt::format(
      "cd {0}\ncmake -B build\ncmake --build build\nantipode check build/{0}.so{1}\n"
      "antipode run experiment.toml --plugins build\n",
      name, kind == "dataset" ? " --set path=example.txt" : "");
}

}  // namespace antipode::host
