#include "host/audit/split_export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "host/data/pairs.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// The model's numbers, and then further ones for the cold users or items.
struct ExportNumbers {
  explicit ExportNumbers(size_t ids) : numbers(ids, UINT32_MAX) {}

  void add(size_t id) {
    if (numbers[id] != UINT32_MAX) return;
    numbers[id] = static_cast<uint32_t>(order.size());
    order.push_back(static_cast<uint32_t>(id));
  }

  std::vector<uint32_t> numbers;
  std::vector<uint32_t> order;  // the inverse
};

// Quoted where pandas would cut it.
std::string id_field(std::string_view id) {
  if (id.find_first_of("\t\r\n\"") == std::string_view::npos) return std::string(id);
  std::string field = "\"";
  for (const char letter : id) field.append(letter == '"' ? 2 : 1, letter);
  return field + "\"";
}

std::string id_list(const Ids& ids, const ExportNumbers& numbering) {
  std::string text = "org_id remap_id\n";
  for (const uint32_t id : numbering.order) {
    text += fmt::format("{} {}\n", id_field(ids[id]), numbering.numbers[id]);
  }
  return text;
}

// LightGCN-PyTorch fails on a line with no item.
std::string adjacency_text(const Lists& part, const ExportNumbers& users,
                           const ExportNumbers& items) {
  std::string text;
  for (const uint32_t user : users.order) {
    if (part[user].empty()) continue;
    text += std::to_string(users.numbers[user]);
    for (const uint32_t item : part[user]) text += " " + std::to_string(items.numbers[item]);
    text += '\n';
  }
  return text;
}

std::string inter_text(const Lists& part, const Parts& parts) {
  std::string text = "user_id:token\titem_id:token\n";
  for (size_t user = 0; user < part.size(); ++user) {
    const std::string start = id_field(parts.user_ids[user]) + '\t';
    for (const uint32_t item : part[user]) {
      text.append(start).append(id_field(parts.item_ids[item])) += '\n';
    }
  }
  return text;
}

std::map<std::string, std::string> export_files(const Parts& parts, const std::string& name) {
  ExportNumbers users(parts.user_ids.size());
  ExportNumbers items(parts.item_ids.size());
  std::map<std::string, std::string> files;
  for (const auto& [part, lists] :
       {std::pair{"train", &parts.train}, {"valid", &parts.validation}, {"test", &parts.test}}) {
    for (size_t user = 0; user < lists->size(); ++user) {
      if (!(*lists)[user].empty()) users.add(user);
    }
    const std::vector<uint32_t> degrees = item_degrees(*lists, parts.item_ids.size());
    for (size_t item = 0; item < degrees.size(); ++item) {
      if (degrees[item] > 0) items.add(item);
    }
    files[fmt::format("{}.txt", part)] = adjacency_text(*lists, users, items);
    files[fmt::format("{}.{}.inter", name, part)] = inter_text(*lists, parts);
  }
  files["user_list.txt"] = id_list(parts.user_ids, users);
  files["item_list.txt"] = id_list(parts.item_ids, items);
  files["recbole.yaml"] =
      "benchmark_filename: [train, valid, test]\nload_col:\n  inter: [user_id, item_id]\n";
  return files;
}

}  // namespace

std::vector<std::string> export_names(const std::vector<std::string>& labels) {
  std::vector<std::string> names;
  for (std::string stem : labels) {
    std::ranges::replace_if(
        stem,
        [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0 && byte != '-'; },
        '_');
    std::string name = stem;
    for (int n = 2; std::ranges::count(names, name) > 0; ++n) name = fmt::format("{}-{}", stem, n);
    names.push_back(name);
  }
  return names;
}

void export_split(const Parts& parts, const std::filesystem::path& folder) {
  const auto files = export_files(parts, folder.filename());
  for (const auto& [name, content] : files) {
    if (std::filesystem::exists(folder / name) && read_file(folder / name) != content) {
      throw InputError(
          fmt::format("{} is there already, with other content. Export to another folder",
                      (folder / name).string()));
    }
  }
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError(fmt::format("{}: {}", folder.string(), error.message()));
  for (const auto& [name, content] : files) write_file_atomically(folder / name, content);
}

}  // namespace antipode::host
