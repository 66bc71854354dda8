#include "tests/support/places.hpp"

#include <stdexcept>

namespace antipode::test {

std::filesystem::path antipode_executable() { return ANTIPODE_BIN_DIR "/antipode"; }

std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(ANTIPODE_SOURCE_DIR) / relative;
}

std::filesystem::path test_plugin_folder(const std::string& name) {
  return std::filesystem::path(ANTIPODE_TEST_PLUGIN_DIR) / name;
}

std::filesystem::path shipped_plugin_folder() { return ANTIPODE_BIN_DIR "/plugins"; }

const host::Registry& shipped_plugins() {
  static const host::Registry registry({shipped_plugin_folder()});
  return registry;
}

host::Value loss(const std::string& name, std::map<std::string, host::Value> settings) {
  return {std::make_shared<const host::Configured>(
      host::Configured{shipped_plugins().find("loss/" + name), std::move(settings)})};
}

host::Configured configured(const std::string& name, std::map<std::string, host::Value> settings) {
  for (const host::Plugin& plugin : shipped_plugins().plugins()) {
    if (plugin.name() != name || plugin.kind() == host::Kind::loss) continue;
    if (plugin.takes_loss() && !settings.contains("loss")) settings["loss"] = loss("bpr");
    return {&plugin, std::move(settings)};
  }
  throw std::invalid_argument("no shipped plugin is called " + name);
}

}  // namespace antipode::test
