#include "host/experiment/resolver.hpp"

#include <fmt/format.h>
#include "host/system/digest.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"
#include "host/system/json.hpp"

namespace antipode::host {

std::string shown_path(const std::string& written) {
  return std::filesystem::path(written).lexically_normal();
}

std::filesystem::path Resolver::expanded(const std::string& written, const Place& /*place*/) const {
  if (const auto stored = stored_paths_.find(shown_path(written)); stored != stored_paths_.end()) {
    return stored->second;
  }
  const auto home = written.starts_with("~/") ? environment("HOME") : std::nullopt;
  const std::string text = home ? *home + written.substr(1) : written;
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
