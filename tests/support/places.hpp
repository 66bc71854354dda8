#pragma once

#include <filesystem>
#include <string>

#include "host/plugins/registry.hpp"

namespace antipode::test {

std::filesystem::path antipode_executable();
std::filesystem::path source_path(const std::string& relative);
std::filesystem::path test_plugin_folder(const std::string& name);

std::filesystem::path shipped_plugin_folder();
const host::Registry& shipped_plugins();

// The value of a model's `loss`.
host::Value loss(const std::string& name, std::map<std::string, host::Value> settings = {});
// A shipped plugin, with defaults for the settings not given.
host::Configured configured(const std::string& name,
                            std::map<std::string, host::Value> settings = {});

}  // namespace antipode::test
