#include <fmt/core.h>

#include "host/cli/command.hpp"
#include "host/kit/checks.hpp"
#include "host/kit/new_plugin.hpp"

namespace antipode::host {
namespace {

int new_plugin(const Arguments& arguments) {
  const std::string& name = arguments.operands()[1];
  const std::string next =
      write_plugin_project(arguments.operands()[0], name, arguments.described_plugins());
  fmt::print("# Your code goes in {}/plugin.cpp. It works as it is:\n{}", name, next);
  return 0;
}

int check_plugin(const Arguments& arguments) {
  const std::vector<std::string> given = arguments.all(plugins_option.name);
  const CheckRequest request{
      arguments.operands()[0], arguments.all("set"), plugin_folders({given.begin(), given.end()}),
      static_cast<double>(arguments.number("timeout", 1, 86400).value_or(30))};
  return check_library(request) ? 0 : 1;
}

const CommandRegistration new_plugin_registration(
    {"new-plugin",
     {"KIND", "NAME"},
     "Writes a working sampler, loss, model or dataset plugin into ./NAME",
     {plugins_option},
     {"new-plugin sampler my_sampler"},
     new_plugin});

const CommandRegistration check_registration(
    {"check",
     {"LIBRARY"},
     "Runs the conformance checks on a plugin",
     {{"set", "KEY=VALUE", "A setting of the plugin", true},
      {"timeout", "SECONDS", "The limit for each check (default: 30)"},
      plugins_option},
     {"check build/my_sampler.so", "check build/my_format.so --set path=sample.txt"},
     check_plugin});

}  // namespace
}  // namespace antipode::host
