#include "host/plugins/build.hpp"

#include <algorithm>
#include "host/system/digest.hpp"
#include "host/system/files.hpp"

namespace antipode::host {

PluginBuild read_build(const std::filesystem::path& library) {
  constexpr std::string_view start = "\nantipode commit ";
  constexpr size_t longest_line = 100;
  constexpr size_t state_length = std::string_view(" clean\n").size();
  const std::string bytes = read_file(library);
  std::string_view code = bytes;
  PluginBuild build{absolute(library).lexically_normal(), ""};
  const size_t line = code.find(start, code.size() - std::min(code.size(), longest_line));
  if (line != code.npos && (code.ends_with(" clean\n") || code.ends_with(" dirty\n"))) {
    const std::string_view words = code.substr(line + start.size());
    build.commit = words.substr(0, words.size() - state_length);
    build.dirty = code.ends_with(" dirty\n");
    code = code.substr(0, line);
  }
  build.digest = Digest().add(code).hex();
  return build;
}

}  // namespace antipode::host
