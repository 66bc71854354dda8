#include "host/artifacts/run_files.hpp"

#include <cerrno>

#include "host/system/digest.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view run_file_format = "antipode run file 1\n";

constexpr uintmax_t bytes_kept_free = 4U << 20U;

std::string header_of(const std::string& identity, std::string_view content) {
  return std::string(run_file_format) + Digest().add(identity).add(content).hex();
}

}  // namespace

fs::path files_folder(const fs::path& database) {
  return fs::weakly_canonical(fs::absolute(database)) += ".files";
}

void write_beside_database(const fs::path& path, std::initializer_list<std::string_view> parts) {
  uintmax_t wanted = bytes_kept_free;
  for (const std::string_view part : parts) wanted += part.size();
  fs::create_directories(path.parent_path());
  if (const fs::space_info space = fs::space(path.parent_path());
      space.capacity > 0 && space.available < wanted) {
    throw std::system_error(ENOSPC, std::generic_category(), "cannot write " + path.string());
  }
  write_file_atomically(path, parts);
}

RunFiles RunFiles::weights(const fs::path& database) {
  return RunFiles(files_folder(database) / "weights");
}

RunFiles RunFiles::checkpoints(const fs::path& database) {
  return RunFiles(files_folder(database) / "checkpoints");
}

void RunFiles::save(const std::string& identity, std::string_view content) const {
  write_beside_database(path(identity), {header_of(identity, content), content});
}

std::optional<std::string> RunFiles::load(const std::string& identity) const {
  if (!fs::is_regular_file(path(identity))) return std::nullopt;
  std::string content = read_file(path(identity));
  const std::string header = content.substr(0, run_file_format.size() + Digest::hex_length);
  content.erase(0, header.size());
  if (header == header_of(identity, content)) return content;
  const size_t version_at = run_file_format.size() - 2;
  if (header.size() > version_at && header.starts_with(run_file_format.substr(0, version_at)) &&
      header[version_at] > run_file_format[version_at]) {
    throw InputError(path(identity).string() + " was written by a newer Antipode: upgrade");
  }
  return std::nullopt;
}

void RunFiles::remove(const std::string& identity) const {
  std::error_code missing;
  fs::remove(path(identity), missing);
}

}  // namespace antipode::host
