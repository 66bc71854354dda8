#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace antipode::host {

// Throws InputError if the file cannot be read.
std::string read_file(const std::filesystem::path& path);

// Readers see the old content or all of the new. Throws std::system_error.
void write_file_atomically(const std::filesystem::path& path,
                           std::initializer_list<std::string_view> parts);
inline void write_file_atomically(const std::filesystem::path& path, std::string_view content) {
  write_file_atomically(path, {content});
}

// The same for a file that the user names. It follows a link and keeps the permissions, and a pipe
// or device is written to directly. Throws InputError.
void write_output(const std::filesystem::path& path, std::string_view content);

class FileDescriptor {
 public:
  FileDescriptor() = default;
  explicit FileDescriptor(int number) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~FileDescriptor();

  int number() const { return number_; }
  // A name by which this process can open the file again.
  std::string path() const { return "/proc/self/fd/" + std::to_string(number_); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// A file with no name, in memory. Throws std::system_error.
FileDescriptor memory_file(std::string_view content = "");

}  // namespace antipode::host
