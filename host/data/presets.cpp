#include "host/data/presets.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <map>

#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

const std::map<std::string, std::string_view>& preset_texts() {
  static const std::map<std::string, std::string_view> texts{
#include "preset_texts.inc"
  };
  return texts;
}

}  // namespace

std::vector<std::string> preset_names() {
  std::vector<std::string> names;
  for (const auto& [name, text] : preset_texts())
    names.push_back(std::filesystem::path(name).stem());
  return names;
}

Preset find_preset(const std::string& name) {
  const toml::table table = toml::parse(preset_texts().at(name + ".toml"));
  const auto folder = std::filesystem::absolute(data_folder()) / table["folder"].value_or(name);
  const auto text = [](auto node) { return node.value_or(std::string()); };
  const auto file = [&](const char* key) {
    const std::string file_name = text(table[key]["name"]);
    if (file_name.empty()) return PresetFile();
    return PresetFile{folder / file_name, text(table["url"]) + file_name,
                      text(table[key]["sha256"]), table[key]["rows"].value_or(uint64_t{0}),
                      table[key]["users"].value_or(uint64_t{0})};
  };
  return {text(table["plugin"]), text(table["credit"]), text(table["terms"]),
          file("whole"),         file("train"),         file("test")};
}

DatasetSpec preset_spec(const std::string& name, const Registry& registry) {
  const Preset preset = find_preset(name);
  DatasetSpec spec;
  spec.reader.plugin = registry.find(Kind::dataset, preset.plugin);
  if (spec.reader.plugin == nullptr) {
    throw InputError(fmt::format("the preset '{}' needs the plugin '{}', which is not installed",
                                 name, preset.plugin));
  }
  spec.preset = name;
  spec.path = preset.whole.path;
  spec.train = preset.train.path;
  spec.test = preset.test.path;
  return spec;
}

}  // namespace antipode::host
