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

  void serialize(auto& archive) {
    archive(name, help, type, flags, defaults, minimum, maximum, choices);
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

  void serialize(auto& archive) { archive(build, kind, name, help, parameters, abilities, needs); }
};

PluginDescription description_of(const Plugin& plugin);

// A plugin that can be planned with, but not created. Like a loaded one, it lasts as long as the
// process.
Plugin described_plugin(PluginDescription description);

}  // namespace antipode::host
