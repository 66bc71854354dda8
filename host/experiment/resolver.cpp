#include "host/experiment/resolver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "host/data/file_pattern.hpp"
#include "host/system/digest.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"
#include "host/system/json.hpp"

namespace antipode::host {
namespace {

// Fills in $NAME and ${NAME}.
std::string with_variables(const std::string& written, const Place& place) {
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  std::string text;
  for (auto next = written.begin(); next != written.end();) {
    text += *next++;
    if (text.back() != '$' || next == written.end()) continue;
    const bool braced = *next == '{';
    const auto end = std::find_if_not(next + (braced ? 1 : 0), written.end(), is_letter);
    const std::string name(next + (braced ? 1 : 0), end);
    if (name.empty() || (braced && (end == written.end() || *end != '}'))) continue;
    const auto value = environment(name.c_str());
    if (!value) {
      place.refuse(
          fmt::format("{} needs the environment variable {}, which is not set or empty. Set it, or "
                      "write the path out",
                      json_text(written), name));
    }
    text.replace(text.size() - 1, 1, *value);
    next = end + (braced ? 1 : 0);
  }
  return text;
}

}  // namespace

std::string shown_path(const std::string& written) {
  // In $DATA/../file, the first two parts do not cancel.
  const bool is_variable = written.starts_with('~') || written.find('$') != std::string::npos;
  if (is_variable && written.find("..") != std::string::npos) return written;
  return std::filesystem::path(written).lexically_normal();
}

std::filesystem::path Resolver::expanded(const std::string& written, const Place& place) const {
  if (const auto stored = stored_paths_.find(shown_path(written)); stored != stored_paths_.end()) {
    return stored->second;
  }
  const auto home = written.starts_with("~/") ? environment("HOME") : std::nullopt;
  std::error_code unreadable;
  const bool is_literal = exists(folder_ / written, unreadable);  // a name may have a $ of its own
  const std::string filled = is_literal ? written : with_variables(written, place);
  const std::string text = home ? *home + filled.substr(1) : filled;
  if (text != written) variable_paths_[shown_path(written)] = folder_ / text;
  return folder_ / text;
}

std::filesystem::path Resolver::file(const std::string& written, const Place& place) const {
  std::filesystem::path path = expanded(written, place);
  std::error_code fault;
  if (is_directory(status(path, fault))) fault = make_error_code(std::errc::is_a_directory);
  if (fault) {
    const bool is_relative = !written.starts_with('/') && path == folder_ / written;
    place.refuse(fmt::format(
        "{}: {}{}", json_text(path.string()), fault.message(),
        is_relative ? " (a relative path starts from the experiment file's folder)" : ""));
  }
  return path;
}

std::vector<std::filesystem::path> Resolver::files(const std::string& pattern,
                                                   const Place& place) const {
  const std::filesystem::path path = expanded(pattern, place);
  std::vector<std::filesystem::path> found = matching_files(path, folder_);
  if (found.empty()) place.refuse(fmt::format("no file matches {}", json_text(path.string())));
  return found;
}

FileValue Resolver::hashed_file(const std::string& written, const Place& place) const {
  if (const auto stored = stored_files_.find(shown_path(written)); stored != stored_files_.end()) {
    return stored->second;
  }
  const std::filesystem::path path = file(written, place);
  try {
    return {path, file_digest(path), shown_path(written)};
  } catch (const InputError& error) {
    place.refuse(error.what());
  }
}

}  // namespace antipode::host
