#include <fmt/core.h>

#include "host/cli/command.hpp"
#include "host/experiment/plugin_help.hpp"

namespace antipode::host {
namespace {

int show_plugins(const Arguments& arguments) {
  const Registry registry = arguments.described_plugins();
  const auto& names = arguments.operands();
  fmt::print("{}", names.empty() ? plugin_list(registry) : plugin_help(registry, names.front()));
  return 0;
}

const CommandRegistration plugins_command({"plugins",
                                           {"[NAME]"},
                                           "Lists the plugins, or one plugin's parameters",
                                           {plugins_option},
                                           {"plugins", "plugins lightgcn",
                                            "plugins --plugins build"},
                                           show_plugins});

}  // namespace
}  // namespace antipode::host
