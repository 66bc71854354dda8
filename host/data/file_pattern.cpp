#include "host/data/file_pattern.hpp"

#include <glob.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>

namespace antipode::host {

std::vector<std::filesystem::path> matching_files(const std::filesystem::path& pattern,
                                                  const std::filesystem::path& folder) {
  std::error_code unreadable;
  if (is_regular_file(pattern, unreadable)) return {pattern};
  const std::string& text = pattern.native();
  const size_t plain = text.starts_with(folder.native()) ? folder.native().size() : 0;
  std::string escaped;
  for (const char letter : text.substr(0, plain)) {
    if (std::strchr("*?[\\", letter) != nullptr) escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> guard(&found, globfree);
  glob((escaped + text.substr(plain)).c_str(), GLOB_NOSORT, nullptr, &found);
  std::vector<std::filesystem::path> files;
  for (const char* name : std::span(found.gl_pathv, found.gl_pathc)) {
    if (!std::filesystem::is_directory(name, unreadable)) files.emplace_back(name);
  }
  std::ranges::sort(files, [](const auto& left, const auto& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return files;
}

}  // namespace antipode::host
