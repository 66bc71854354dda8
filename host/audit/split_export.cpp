#include "host/audit/split_export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <nlohmann/json.hpp>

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

// RecBole reads with pandas, which fails on what is not UTF-8 and takes some words for no value.
bool recbole_reads(std::string_view id) {
  static constexpr std::array reserved{"#N/A", "#N/A N/A", "#NA",    "-1.#IND", "-1.#QNAN",
                                       "-NaN", "-nan",     "1.#IND", "1.#QNAN", "<NA>",
                                       "N/A",  "NA",       "NULL",   "NaN",     "None",
                                       "n/a",  "nan",      "null",   "[PAD]"};
  if (std::ranges::find(reserved, id) != reserved.end()) return false;
  try {
    return !nlohmann::json(id).dump().empty();
  } catch (const nlohmann::json::type_error&) {
    return false;
  }
}

// The ids as RecBole gets them. One that it cannot read becomes a prefix and its exported number.
class RecBoleIds {
 public:
  RecBoleIds(const Ids& ids, const ExportNumbers& numbering, const char* kind)
      : kind_(kind), prefix_(kind_ + "_"), fields_(ids.size()) {
    const auto has_prefix = [&](uint32_t id) { return ids[id].starts_with(prefix_); };
    while (std::ranges::any_of(numbering.order, has_prefix)) prefix_ += '_';
    for (const uint32_t id : numbering.order) {
      const bool kept = recbole_reads(ids[id]);
      renamed_ += kept ? 0 : 1;
      fields_[id] = kept ? id_field(ids[id]) : prefix_ + std::to_string(numbering.numbers[id]);
    }
  }

  const std::string& operator[](size_t id) const { return fields_[id]; }

  void add_note(std::vector<std::string>& notes) const {
    if (renamed_ == 0) return;
    notes.push_back(fmt::format(
        "RecBole cannot read {0} of the {1} ids. The .inter files call each {2}N, where N is its "
        "number in {1}_list.txt",
        renamed_, kind_, prefix_));
  }

 private:
  std::string kind_;
  std::string prefix_;
  std::vector<std::string> fields_;
  size_t renamed_ = 0;
};

std::string inter_text(const Lists& part, const RecBoleIds& users, const RecBoleIds& items) {
  std::string text = "user_id:token\titem_id:token\n";
  for (size_t user = 0; user < part.size(); ++user) {
    for (const uint32_t item : part[user]) {
      text.append(users[user]).append("\t").append(items[item]) += '\n';
    }
  }
  return text;
}

std::map<std::string, std::string> export_files(const Parts& parts, const std::string& name,
                                                std::vector<std::string>& notes) {
  ExportNumbers users(parts.user_ids.size());
  ExportNumbers items(parts.item_ids.size());
  std::map<std::string, std::string> files;
  const std::array<std::pair<const char*, const Lists*>, 3> named{
      {{"train", &parts.train}, {"valid", &parts.validation}, {"test", &parts.test}}};
  for (const auto& [part, lists] : named) {
    for (size_t user = 0; user < lists->size(); ++user) {
      if (!(*lists)[user].empty()) users.add(user);
    }
    const std::vector<uint32_t> degrees = item_degrees(*lists, parts.item_ids.size());
    for (size_t item = 0; item < degrees.size(); ++item) {
      if (degrees[item] > 0) items.add(item);
    }
    files[fmt::format("{}.txt", part)] = adjacency_text(*lists, users, items);
  }
  const RecBoleIds recbole_users(parts.user_ids, users, "user");
  const RecBoleIds recbole_items(parts.item_ids, items, "item");
  for (const auto& [part, lists] : named) {
    files[fmt::format("{}.{}.inter", name, part)] =
        inter_text(*lists, recbole_users, recbole_items);
  }
  recbole_users.add_note(notes);
  recbole_items.add_note(notes);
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

std::vector<std::string> export_split(const Parts& parts, const Audit& audit,
                                      const std::filesystem::path& folder) {
  const std::string cached_graph = "s_pre_adj_mat.npz";
  if (exists(folder / cached_graph) && !exists(folder / "train.txt")) {
    throw InputError(fmt::format(
        "{} is LightGCN-PyTorch's graph of other data, and it would use that. Remove it",
        (folder / cached_graph).string()));
  }
  std::vector<std::string> notes{
      fmt::format("If you copy the files into a folder of LightGCN-PyTorch, remove its {}: it "
                  "would go on using that old graph",
                  cached_graph)};
  auto files = export_files(parts, folder.filename(), notes);
  files["manifest.json"] = manifest_json(audit, notes);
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
  return notes;
}

}  // namespace antipode::host
