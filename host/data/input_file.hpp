#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct archive;
struct gzFile_s;

namespace antipode::host {

// The bytes of a plain or compressed file, or of one member of a zip or tar archive. A zip of
// NumPy's arrays is one file, and stays as it is. All faults throw InputError.
class InputFile {
 public:
  // `member` may be empty if there is one file to choose from, and needs no folder if its name is
  // unique.
  InputFile(const std::filesystem::path& path, const std::string& member);

  // What messages call it.
  const std::string& name() const { return name_; }

  // Returns the number of bytes read, which is below `capacity` only at the end.
  size_t read(char* bytes, size_t capacity);

 private:
  void open_archive(bool with_members = true);
  bool next_member(std::string& member);
  void seek_member(const std::string& wanted);
  size_t read_some(char* bytes, size_t capacity);
  void check_unpacked_size(uint64_t size) const;
  [[noreturn]] void fail(const std::string& fault) const;

  std::filesystem::path path_;
  std::string name_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> gzip_;
  uint64_t unpacked_ = 0;
  uint64_t size_limit_;
};

}  // namespace antipode::host
