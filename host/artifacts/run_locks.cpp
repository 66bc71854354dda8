#include "host/artifacts/run_locks.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <cerrno>
#include <charconv>
#include "host/system/digest.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// A run's lock is the byte that the first 60 bits of its identity number.
constexpr const char* submitting_byte = "0";
constexpr const char* in_use_byte = "1";

// Returns fcntl's result. The lock belongs to the open file, not to the process, so that closing
// another one for the same path does not drop it.
int lock_byte(const FileDescriptor& file, int command, std::string_view hex, short& type) {
  struct flock lock {};
  lock.l_type = type;
  lock.l_len = 1;
  const std::string_view digits = hex.substr(0, 15);
  std::from_chars(digits.begin(), digits.end(), lock.l_start, 16);
  const int result = fcntl(file.number(), command, &lock);
  type = lock.l_type;
  return result;
}

bool is_held(int fault) { return fault == EAGAIN || fault == EACCES; }

bool set_lock(const FileDescriptor& file, std::string_view hex, short type,
              int command = F_OFD_SETLK) {
  if (lock_byte(file, command, hex, type) == 0) return true;
  if (is_held(errno)) return false;
  throw std::system_error(errno, std::generic_category(), "cannot lock a run");
}

}  // namespace

RunLocks::RunLocks(const std::filesystem::path& database, Access access) {
  const std::filesystem::path path = files_folder(database) / "claims";
  if (access == Access::look) {
    file_ = FileDescriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return;
  }
  std::error_code reported_below;
  create_directories(path.parent_path(), reported_below);
  file_ = FileDescriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file_) {
    throw InputError(
        fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  }
  if (const auto advice = missing_locks_advice(path))
    throw InputError(path.string() + ": " + *advice);
  if (set_lock(file_, in_use_byte, access == Access::shared ? F_RDLCK : F_WRLCK)) return;
  if (access == Access::exclusive) {
    throw InputError(fmt::format("another antipode command is at work on {}: wait for it to end",
                                 database.string()));
  }
  fmt::print(stderr, "waiting for `antipode forget` or `gc` to end\n");
  set_lock(file_, in_use_byte, F_RDLCK, F_OFD_SETLKW);
}

bool RunLocks::try_lock(const std::string& identity) const {
  return set_lock(file_, identity, F_WRLCK);
}

void RunLocks::release(const std::string& identity) const { set_lock(file_, identity, F_UNLCK); }

bool RunLocks::held_elsewhere(const std::string& identity) const {
  short type = F_WRLCK;
  return file_ && lock_byte(file_, F_OFD_GETLK, identity, type) == 0 && type != F_UNLCK;
}

bool RunLocks::try_lock_submitting() const { return try_lock(submitting_byte); }

bool RunLocks::database_in_use() const { return held_elsewhere(in_use_byte); }

std::optional<std::string> missing_locks_advice(const std::filesystem::path& file) {
  const FileDescriptor probe(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  short type = F_RDLCK;
  if (!probe || lock_byte(probe, F_OFD_SETLK, "2", type) == 0 || is_held(errno))
    return std::nullopt;
  return fmt::format(
      "its file system has no working locks ({}): put the database on another with --db, such as a "
      "local disk or your home folder",
      std::generic_category().message(errno));
}

void remove_partial_files(const RunFiles& files, const std::set<std::string_view>& runs,
                          const RunLocks& locks) {
  std::error_code missing;
  for (const auto& file : std::filesystem::directory_iterator(files.folder(), missing)) {
    if (file.path().extension() != ".partial") continue;
    const std::string identity = file.path().filename().string().substr(0, Digest::hex_length);
    if (!runs.contains(identity) || !locks.try_lock(identity)) continue;
    std::filesystem::remove(file.path(), missing);
    locks.release(identity);
  }
}

}  // namespace antipode::host
