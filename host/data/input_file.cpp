#include "host/data/input_file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <vector>

#include "host/data/limits.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr size_t block_bytes = size_t{1} << 18U;

std::string damage(const char* cause) {
  return fmt::format("it cannot be unpacked ({}). If it is cut off or damaged, fetch it again",
                     cause == nullptr ? "no cause given" : cause);
}

// Some programs save their files as zip archives, in which no member is a table.
const char* zipped_format(const std::vector<std::string>& members) {
  const auto has = [&](std::string_view wanted) { return std::ranges::count(members, wanted) > 0; };
  if (has("xl/workbook.xml") || has("xl/workbook.bin")) {
    return "it is an Excel workbook. Save the sheet as CSV";
  }
  if (has("content.xml") && has("mimetype")) {
    return "it is an OpenDocument file. Save the sheet as CSV";
  }
  for (const std::filesystem::path member : members) {
    if (member.filename() == "data.pkl" && has((member.parent_path() / "version").string())) {
      return "it is a PyTorch file, which holds a pickle and is never loaded. Save the pairs as "
             "CSV";
    }
  }
  return nullptr;
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, const std::string& member)
    : path_(path),
      name_(path.string()),
      archive_(nullptr, archive_read_free),
      gzip_(nullptr, gzclose),
      size_limit_(max_unpacked_bytes) {
  if (std::filesystem::is_directory(path)) fail("it is a folder. Name a file in it");
  std::error_code error;
  const uint64_t packed = std::filesystem::file_size(path, error);
  if (error) fail(error.message());
  size_limit_ = std::min(size_limit_, unpacking_allowance + packed * max_unpacking_ratio);

  open_archive();
  std::string first;
  const bool has_content = next_member(first);
  const int format = archive_format(archive_.get());
  if (format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY) {
    seek_member(member);
  } else if (!has_content) {
    fail("it is empty");
  } else if (!member.empty()) {
    fail("`member` is set, but this is no zip or tar archive. Remove `member`");
  } else if (archive_filter_code(archive_.get(), 0) == ARCHIVE_FILTER_GZIP) {
    // libarchive skips gzip's checksum, so a damaged file could pass as other data.
    gzip_.reset(gzopen(path.c_str(), "rbe"));
    if (!gzip_) fail(std::generic_category().message(errno));
    gzbuffer(gzip_.get(), block_bytes);
  }
}

void InputFile::open_archive(bool with_members) {
  archive_.reset(archive_read_new());
  for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz, archive_read_support_filter_zstd,
                             archive_read_support_format_empty, archive_read_support_format_raw}) {
    support(archive_.get());
  }
  if (with_members) {
    archive_read_support_format_zip(archive_.get());
    archive_read_support_format_tar(archive_.get());
  }
  if (archive_read_open_filename(archive_.get(), path_.c_str(), block_bytes) != ARCHIVE_OK) {
    fail(archive_errno(archive_.get()) == EACCES ? std::generic_category().message(EACCES)
                                                 : damage(archive_error_string(archive_.get())));
  }
}

bool InputFile::next_member(std::string& member) {
  for (;;) {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return false;
    if (status < ARCHIVE_WARN) fail(damage(archive_error_string(archive_.get())));
    const char* name = archive_entry_pathname(entry);
    member = name == nullptr ? "" : name;
    // macOS adds a hidden twin of each file to the archives that it makes.
    const bool twin = std::filesystem::path(member).filename().string().starts_with("._");
    if (archive_entry_filetype(entry) == AE_IFREG && !twin) {
      check_unpacked_size(static_cast<uint64_t>(archive_entry_size(entry)));
      return true;
    }
  }
}

void InputFile::seek_member(const std::string& wanted) {
  std::vector<std::string> members;
  std::vector<std::string> matches;
  std::string member;
  for (open_archive(); next_member(member);) {
    members.push_back(member);
    if (wanted.empty() || member.ends_with("/" + wanted)) matches.push_back(member);
  }
  if (members.empty()) fail("the archive holds no file");
  const auto is_array = [](const std::string& name) { return name.ends_with(".npy"); };
  if (wanted.empty() && std::ranges::all_of(members, is_array) &&
      (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP) {
    open_archive(false);
    next_member(member);
    return;
  }
  if (const char* advice = zipped_format(members)) fail(advice);
  if (!wanted.empty() && std::ranges::count(members, wanted) > 0) matches = {wanted};
  if (matches.size() != 1) {
    constexpr size_t most_listed = 20;
    if (members.size() > most_listed) {
      members.resize(most_listed);
      members.emplace_back("...");
    }
    fail(fmt::format("{}. Set `member` to one of: {}",
                     matches.empty() ? fmt::format("the archive has no '{}'", wanted)
                                     : "the archive holds several files",
                     fmt::join(members, ", ")));
  }
  for (open_archive(); next_member(member) && member != matches.front();) {
  }
  name_ += "/" + member;
}

size_t InputFile::read(char* bytes, size_t capacity) {
  size_t length = 0;
  while (length < capacity) {
    const size_t more = read_some(bytes + length, std::min(capacity - length, block_bytes));
    if (more == 0) break;
    length += more;
    check_unpacked_size(unpacked_ += more);
  }
  return length;
}

size_t InputFile::read_some(char* bytes, size_t capacity) {
  if (gzip_) {
    const int length = gzread(gzip_.get(), bytes, static_cast<unsigned>(capacity));
    int status = Z_OK;
    gzerror(gzip_.get(), &status);
    if (status != Z_OK) fail(damage(status == Z_BUF_ERROR ? "it ends early" : zError(status)));
    return static_cast<size_t>(length);
  }
  const la_ssize_t length = archive_read_data(archive_.get(), bytes, capacity);
  if (length < 0) fail(damage(archive_error_string(archive_.get())));
  return static_cast<size_t>(length);
}

void InputFile::check_unpacked_size(uint64_t size) const {
  if (size <= size_limit_) return;
  fail(fmt::format(
      "it unpacks to more than the limit, which is {} times its own size and at most {} GiB. If "
      "it is real data, unpack it first",
      max_unpacking_ratio, max_unpacked_bytes >> 30U));
}

void InputFile::fail(const std::string& fault) const {
  throw InputError(fmt::format("{}: {}", name_, fault));
}

}  // namespace antipode::host
