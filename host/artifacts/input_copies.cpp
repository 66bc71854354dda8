#include "host/artifacts/input_copies.hpp"

#include "host/artifacts/run_files.hpp"
#include "host/system/digest.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

using DigestOf = std::string (*)(const std::filesystem::path&);

void keep_copy(const std::filesystem::path& original, const std::filesystem::path& copy,
               const std::string& digest, DigestOf digest_of) {
  if (exists(copy) && digest_of(copy) == digest) return;
  write_beside_database(copy, {read_file(original)});
  if (digest_of(copy) == digest) return;
  remove(copy);
  throw InputError(original.string() + " has changed since this command began: repeat it");
}

}  // namespace

InputCopies::InputCopies(const std::filesystem::path& database)
    : folder_(files_folder(database) / "inputs") {}

std::filesystem::path InputCopies::path(const PluginBuild& build) const {
  return folder_ / build.digest / build.path.filename();
}

std::filesystem::path InputCopies::path(const FileValue& file) const {
  // Two files may be alike in name and content, as each __init__.py is, and must stay two.
  return folder_ / Digest().add(file.digest).add(file.written).hex() / file.path.filename();
}

void InputCopies::keep(const PluginBuild& build) const {
  keep_copy(build.path, path(build), build.digest,
            [](const std::filesystem::path& library) { return read_build(library).digest; });
}

void InputCopies::keep(const FileValue& file) const {
  keep_copy(file.path, path(file), file.digest, file_digest);
}

void InputCopies::add_from(const InputCopies& other) const {
  std::error_code missing;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(other.folder_, missing)) {
    const std::filesystem::path own = folder_ / entry.path().lexically_relative(other.folder_);
    if (entry.is_regular_file() && !exists(own)) write_beside_database(own, {read_file(entry)});
  }
}

}  // namespace antipode::host
