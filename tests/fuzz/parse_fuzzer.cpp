// Feeds the plugin that it is linked with. The input is a line that picks the settings, a byte for
// each parameter and one for the selection of rows, and then the file.
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "antipode/setup.hpp"

namespace {

// '0' or no byte leaves the default.
antipode_value picked_value(const antipode_parameter& parameter, unsigned byte) {
  static constexpr std::array texts{"",  "1",  "2", "3",  "none", "user", ",",
                                    " ", "::", ";", "\t", "\"",   "\n",   "%d/%m/%Y %H:%M %z"};
  antipode_value value = parameter.default_value;
  const unsigned pick = byte % 16;
  if (pick == 0) return value;
  if (parameter.type != ANTIPODE_TEXT) {
    value.integer = pick % (parameter.type == ANTIPODE_BOOLEAN ? 2 : 4);
  } else if (parameter.choices == nullptr) {
    value.text = texts[pick % texts.size()];
  } else {
    size_t count = 1;
    while (parameter.choices[count] != nullptr) ++count;
    value.text = parameter.choices[pick % count];
  }
  return value;
}

// Checksums would stop any change to a zip at the door, so a file may instead be a run of members,
// each after a line "@@NAME".
std::string zipped(std::string_view members) {
  std::string zip(128 * members.size() + 1024, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_zip(writer);
  archive_write_zip_set_compression_store(writer);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, zip.data(), zip.size(), &used);
  while (!members.empty()) {
    const std::string_view member = members.substr(2, members.find("@@", 2) - 2);
    members.remove_prefix(2 + member.size());
    std::string name(member.substr(0, member.find('\n')));
    const std::string_view content = member.substr(std::min(member.size(), name.size() + 1));
    std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, (name + ".npy").c_str());
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return zip.substr(0, used);
}

antipode_selection picked_selection(unsigned byte) {
  static constexpr std::array<antipode_condition, 3> where{
      {{"3", "1"}, {"rating", "4"}, {"3", "true"}}};
  return {sizeof(antipode_selection), byte % 8, where.data(), byte / 64, byte / 8 % 2, 0, 0};
}

antipode_error read_bytes(void* context, void* bytes, uint64_t capacity, uint64_t* length) {
  auto& rest = *static_cast<std::string_view*>(context);
  *length = rest.copy(static_cast<char*>(bytes), capacity);
  rest.remove_prefix(*length);
  return nullptr;
}

// Copies the ids, so that the sanitizer checks their memory.
antipode_error take_records(void* context, const antipode_record* records, uint64_t count) {
  for (const antipode_record& record : std::span(records, count)) {
    if (std::isinf(record.rating) || std::isinf(record.time)) std::abort();
    static_cast<std::string*>(context)
        ->assign(record.user, record.user_length)
        .append(record.item, record.item_length);
  }
  return nullptr;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string_view file(reinterpret_cast<const char*>(data), size);
  const std::string_view picks = file.substr(0, file.find('\n'));
  file.remove_prefix(std::min(size, picks.size() + 1));
  const std::string zip = file.starts_with("@@") ? zipped(file) : "";
  if (!zip.empty()) file = zip;
  const auto pick = [&](size_t n) {
    return static_cast<unsigned char>(n < picks.size() ? picks[n] : '0');
  };

  const antipode_plugin& plugin = *antipode_plugin_entry();
  std::vector<antipode_value> values;
  for (size_t n = 0; plugin.parameters[n] != nullptr; ++n) {
    values.push_back(picked_value(*plugin.parameters[n], pick(n)));
  }
  antipode_host host{};
  host.size = sizeof host;
  host.log = [](void* /*context*/, const char* /*line*/) {};
  antipode_setup setup{};
  setup.size = sizeof setup;
  setup.host = &host;
  setup.values = values.data();
  void* instance = nullptr;
  if (plugin.create(&setup, &instance) != nullptr) return 0;

  std::string ids;
  const antipode_reader reader{&file, read_bytes};
  const antipode_record_sink sink{&ids, take_records};
  const auto* parser = static_cast<const antipode_records*>(
      antipode::find_ability(plugin.abilities, ANTIPODE_PARSE)->table);
  const antipode_ability* select = antipode::find_ability(plugin.abilities, ANTIPODE_SELECT);
  antipode_selection selection = picked_selection(pick(values.size()));
  const antipode_error error = select == nullptr
                                   ? parser->read(instance, "file", &reader, &sink)
                                   : static_cast<const antipode_select*>(select->table)
                                         ->read(instance, "file", &reader, &sink, &selection);
  // A refusal with no file and line is an exception that the parser did not mean to throw.
  if (error != nullptr && !std::string_view(error).starts_with("file:")) std::abort();
  plugin.destroy(instance);
  return 0;
}
