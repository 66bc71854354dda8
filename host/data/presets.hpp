// The data sets of experiments/presets, which are compiled in.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "host/data/spec.hpp"
#include "host/plugins/registry.hpp"

namespace antipode::host {

struct PresetFile {
  std::filesystem::path path;  // under data_folder(); empty if the preset has no such file
  std::string url;
  // Each is empty or 0 if unknown.
  std::string sha256;
  uint64_t rows = 0;
  uint64_t users = 0;
};

struct Preset {
  std::string plugin;
  std::string credit;
  std::string terms;
  PresetFile whole;  // or the next two
  PresetFile train;
  PresetFile test;
};

std::vector<std::string> preset_names();

// `name` is one of preset_names(). Neither touches a file.
Preset find_preset(const std::string& name);
DatasetSpec preset_spec(const std::string& name, const Registry& registry);

}  // namespace antipode::host
