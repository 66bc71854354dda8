// A plugin's declarations as plain data, for a process that does not load it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include "host/plugins/plugin.hpp"

namespace antipode::host {

struct ValueDescription {
  int64_t integer = 0;
  double real = 0;
  std::string text;

  void serialize(auto& archive) { archive(integer, real, text); }
};

struct ParameterDescription {
  std::string name;
  std::string help;
  uint32_t type = 0;
  uint32_t flags = 0;
  std::vector<ValueDescription> defaults;  // one, unless it is a list
  double minimum = 0;
  double maximum = 0;
  std::optional<std::vector<std::string>> choices;
  double usual_minimum = 0;
  double usual_maximum = 0;
  std::string need;

  void serialize(auto& archive) {
    archive(name, help, type, flags, defaults, minimum, maximum, choices, usual_minimum,
            usual_maximum, need);
  }
};

struct PluginDescription {
  PluginBuild build;
  uint32_t kind = 0;
  std::string name;
  std::string help;
  std::vector<ParameterDescription> parameters;
  std::vector<std::string> abilities;
  std::vector<std::string> needs;
  std::vector<std::string> defaults;
  uint32_t least_negatives = 0;
  double gram_entry_bytes = 0;

  void serialize(auto& archive) {
    archive(build, kind, name, help, parameters, abilities, needs, defaults, least_negatives,
            gram_entry_bytes);
  }
};

PluginDescription description_of(const Plugin& plugin);

// A plugin that can be planned with, but not created. Like a loaded one, it lasts as long as the
// process.
Plugin described_plugin(PluginDescription description);

// A library's plugin, with the fields that it is too old to have filled in as zeros.
Plugin loaded_plugin(const antipode_plugin* abi, const PluginBuild& build);

}  // namespace antipode::host
