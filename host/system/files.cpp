#include "host/system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

bool write_all(const FileDescriptor& file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t length = write(file.number(), content.data(), content.size());
    if (length <= 0) return false;
    content.remove_prefix(static_cast<size_t>(length));
  }
  return true;
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string content;
  std::array<char, 1U << 16U> chunk;
  ssize_t length = -1;
  while (file && (length = read(file.number(), chunk.data(), chunk.size())) > 0) {
    content.append(chunk.data(), static_cast<size_t>(length));
  }
  if (length < 0) {
    throw InputError(fmt::format("{}: {}", path.string(), std::generic_category().message(errno)));
  }
  return content;
}

void write_file_atomically(const std::filesystem::path& path,
                           std::initializer_list<std::string_view> parts) {
  const std::string partial = fmt::format("{}.{}.partial", path.string(), getpid());
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    const int cause = errno;
    unlink(partial.c_str());
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  };
  const FileDescriptor file(open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  require(static_cast<bool>(file));
  if (struct stat earlier{}; stat(path.c_str(), &earlier) == 0)
    fchmod(file.number(), earlier.st_mode);
  for (const std::string_view content : parts) require(write_all(file, content));
  require(fdatasync(file.number()) == 0);
  require(rename(partial.c_str(), path.c_str()) == 0);
}

void write_output(const std::filesystem::path& path, std::string_view content) try {
  if (!exists(path) || is_regular_file(path)) {
    if (exists(path) && access(path.c_str(), W_OK) != 0)
      throw std::system_error(errno, std::generic_category());
    // A link may lead to a file that is yet to be made.
    std::filesystem::path target = path;
    while (is_symlink(target)) target = target.parent_path() / read_symlink(target);
    return write_file_atomically(target, content);
  }
  const FileDescriptor stream(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!stream || !write_all(stream, content))
    throw std::system_error(errno, std::generic_category());
} catch (const std::system_error& error) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), error.code().message()));
}

FileDescriptor memory_file(std::string_view content) {
  FileDescriptor file(memfd_create("antipode", MFD_CLOEXEC));
  if (!file || !write_all(file, content)) {
    throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
  }
  return file;
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) close(number_);
}

}  // namespace antipode::host
