#include "host/system/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "host/system/input_error.hpp"

namespace antipode::host {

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
  for (std::string_view content : parts) {
    while (!content.empty()) {
      const ssize_t length = write(file.number(), content.data(), content.size());
      require(length > 0);
      content.remove_prefix(static_cast<size_t>(length));
    }
  }
  require(fdatasync(file.number()) == 0);
  require(rename(partial.c_str(), path.c_str()) == 0);
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) close(number_);
}

}  // namespace antipode::host
