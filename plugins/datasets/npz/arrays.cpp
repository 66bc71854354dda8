#include "plugins/datasets/npz/arrays.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <memory>

#include "plugins/datasets/text/signatures.hpp"
#include "plugins/datasets/text/words.hpp"

namespace antipode {
namespace {

[[noreturn]] void refuse_damage(archive* zip) {
  const char* cause = archive_error_string(zip);
  throw NpzError(
      fmt::format("it cannot be unpacked ({}). If it is cut off or damaged, fetch it again",
                  cause == nullptr ? "no cause given" : cause));
}

// Takes its length from `allowance`.
std::string unpack_member(archive* zip, size_t& allowance) {
  std::string file;
  std::string block(size_t{1} << 16U, '\0');
  for (;;) {
    const la_ssize_t length = archive_read_data(zip, block.data(), block.size());
    if (length < 0) refuse_damage(zip);
    if (length == 0) return file;
    if (static_cast<size_t>(length) > allowance) {
      throw NpzError(
          "it unpacks to more than the limit. If it is real data, save it with compressed=False");
    }
    allowance -= length;
    file.append(block, 0, length);
  }
}

}  // namespace

Arrays::Arrays(std::string_view zip) {
  if (!zip.starts_with("PK\x03\x04")) {
    throw NpzError(std::string(foreign_format(zip).value_or(
        "this is no .npz file, as scipy.sparse.save_npz writes them")));
  }
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  archive_read_support_format_zip(reader.get());
  if (archive_read_open_memory(reader.get(), zip.data(), zip.size()) != ARCHIVE_OK)
    refuse_damage(reader.get());
  size_t allowance = (size_t{64} << 20U) + 250 * zip.size();  // as for any packed file
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return;
    if (status < ARCHIVE_WARN) refuse_damage(reader.get());
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr) continue;
    constexpr size_t most_listed = 10;
    if (files_.size() < most_listed) names_ += (names_.empty() ? "" : ", ") + shown(name);
    files_[name] = unpack_member(reader.get(), allowance);
  }
}

Array Arrays::take(const std::string& name) {
  auto file = files_.extract(name + ".npy");
  if (file.empty()) {
    throw NpzError(
        fmt::format("it has no array '{}', so it is no sparse matrix of SciPy. Save one with "
                    "scipy.sparse.save_npz; this file holds {}",
                    name, names_));
  }
  return {name, std::move(file.mapped())};
}

}  // namespace antipode
