#include "host/data/preset_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "host/data/download.hpp"
#include "host/data/rows.hpp"
#include "host/system/files.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// How the file at `path` differs from the published one; empty if it does not.
std::string difference(const std::filesystem::path& path, const PresetFile& published,
                       const Configured& plugin, const Runtime& runtime) {
  if (!published.sha256.empty()) {
    const std::string found = sha256_hex(read_file(path));
    if (found == published.sha256) return "";
    return fmt::format("its SHA-256 checksum is {}, not {}", found, published.sha256);
  }
  DatasetSpec spec;
  spec.reader = plugin;
  RowReader reader(spec, false, runtime);
  const uint64_t rows = reader.read({path}, TimeUse::none).summary.rows;
  if (published.rows != 0 && rows != published.rows) {
    return fmt::format("it has {} pairs, not {}", rows, published.rows);
  }
  if (published.users != 0 && reader.users().size() != published.users) {
    return fmt::format("it has {} users, not {}", reader.users().size(), published.users);
  }
  return "";
}

void fetch(const PresetFile& file, const Configured& plugin, const Runtime& runtime) {
  const std::filesystem::path folder = file.path.parent_path();
  const std::string name = file.path.filename();
  std::string url = file.url;
  if (const auto mirror = environment("ANTIPODE_MIRROR")) {
    url = std::filesystem::path(*mirror) / folder.filename() / name;
  }
  runtime.log(fmt::format("downloading {} to {}", url, folder.string()));
  const std::string unchecked = fmt::format("{}.{}.unchecked", file.path.string(), getpid());
  try {
    const std::string body = download(url, "downloading " + name, runtime);
    std::filesystem::create_directories(folder);
    write_file_atomically(unchecked, body);
    const std::string fault = difference(unchecked, file, plugin, runtime);
    if (!fault.empty()) throw DownloadError(fault);
    std::filesystem::rename(unchecked, file.path);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    unlink(unchecked.c_str());
    throw InputError(
        fmt::format("cannot download {}: {}. Try again, or get {} some other way and "
                    "put it in the folder {}",
                    url, error.what(), file.url, folder.string()));
  }
}

}  // namespace

void provide_preset(const Preset& preset, const Configured& reader, const Runtime& runtime) {
  runtime.log(fmt::format("data: {}. {}.", preset.credit, preset.terms));
  for (const PresetFile& file : {preset.whole, preset.train, preset.test}) {
    if (file.path.empty()) continue;
    std::error_code unreadable;
    if (!std::filesystem::exists(file.path, unreadable)) {
      fetch(file, reader, runtime);
    } else if (const std::string fault = difference(file.path, file, reader, runtime);
               !fault.empty()) {
      runtime.log(fmt::format("warning: {} is not the published file: {}. Delete it to get that",
                              file.path.string(), fault));
    }
  }
}

}  // namespace antipode::host
