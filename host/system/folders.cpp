#include "host/system/folders.hpp"

#include <cstdlib>

namespace antipode::host {
namespace {

std::filesystem::path own_folder(const char* variable, const char* xdg_variable,
                                 const char* under_home) {
  if (const auto folder = environment(variable)) return *folder;
  const std::filesystem::path home = environment("HOME").value_or(".");
  return std::filesystem::path(environment(xdg_variable).value_or(home / under_home)) / "antipode";
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path executable_path() { return std::filesystem::read_symlink("/proc/self/exe"); }

std::filesystem::path data_folder() {
  return own_folder("ANTIPODE_DATA", "XDG_DATA_HOME", ".local/share");
}

std::filesystem::path cache_folder() {
  return own_folder("ANTIPODE_CACHE", "XDG_CACHE_HOME", ".cache");
}

}  // namespace antipode::host
