#include "host/store/run_files.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <charconv>

#include "host/system/digest.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view run_file_format = "antipode run file 1\n";

std::string header_of(const std::string& identity, std::string_view content) {
  return std::string(run_file_format) + Digest().add(identity).add(content).hex();
}

// One byte, at the offset that the identity's first 60 bits give.
struct flock lock_of(const std::string& identity, short type) {
  struct flock lock {};
  lock.l_type = type;
  lock.l_len = 1;
  const std::string_view digits = std::string_view(identity).substr(0, 15);
  std::from_chars(digits.begin(), digits.end(), lock.l_start, 16);
  return lock;
}

}  // namespace

fs::path files_folder(const fs::path& database) {
  return fs::weakly_canonical(fs::absolute(database)) += ".files";
}

RunFiles RunFiles::weights(const fs::path& database) {
  return RunFiles(files_folder(database) / "weights");
}

RunFiles RunFiles::checkpoints(const fs::path& database) {
  return RunFiles(files_folder(database) / "checkpoints");
}

void RunFiles::save(const std::string& identity, std::string_view content) const {
  fs::create_directories(folder_);
  write_file_atomically(path(identity), {header_of(identity, content), content});
}

std::optional<std::string> RunFiles::load(const std::string& identity) const {
  if (!fs::is_regular_file(path(identity))) return std::nullopt;
  std::string content = read_file(path(identity));
  const std::string header = content.substr(0, run_file_format.size() + Digest::hex_length);
  content.erase(0, header.size());
  if (header != header_of(identity, content)) return std::nullopt;
  return content;
}

void RunFiles::remove(const std::string& identity) const {
  std::error_code missing;
  fs::remove(path(identity), missing);
}

Claims::Claims(const fs::path& database, Access access) {
  const fs::path path = files_folder(database) / "claims";
  if (access == Access::look) {
    file_ = FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return;
  }
  std::error_code reported_below;
  fs::create_directories(path.parent_path(), reported_below);
  file_ = FileDescriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_) {
    throw InputError(
        fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  }
}

bool Claims::try_claim(const std::string& identity) const {
  struct flock lock = lock_of(identity, F_WRLCK);
  if (fcntl(file_.number(), F_SETLK, &lock) == 0) return true;
  if (errno == EAGAIN || errno == EACCES) return false;
  throw std::system_error(errno, std::generic_category(), "cannot lock a run");
}

void Claims::release(const std::string& identity) const {
  struct flock lock = lock_of(identity, F_UNLCK);
  fcntl(file_.number(), F_SETLK, &lock);
}

bool Claims::held_elsewhere(const std::string& identity) const {
  struct flock lock = lock_of(identity, F_WRLCK);
  return file_ && fcntl(file_.number(), F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void remove_partial_files(const RunFiles& files, const std::set<std::string_view>& runs,
                          const Claims& claims) {
  std::error_code missing;
  for (const fs::directory_entry& file : fs::directory_iterator(files.folder(), missing)) {
    if (file.path().extension() != ".partial") continue;
    const std::string identity = file.path().filename().string().substr(0, Digest::hex_length);
    if (!runs.contains(identity) || !claims.try_claim(identity)) continue;
    fs::remove(file.path(), missing);
    claims.release(identity);
  }
}

}  // namespace antipode::host
