#include "host/experiment/plugin_help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/experiment/checked_value.hpp"
#include "host/experiment/suggestion.hpp"
#include "host/experiment/value_json.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

std::string parameter_help(const antipode_parameter& parameter) {
  const bool required = (parameter.flags & ANTIPODE_REQUIRED) != 0;
  const std::string usual =
      parameter.usual_minimum == parameter.usual_maximum
          ? ""
          : fmt::format(
                "; usually {} to {}{}", parameter.usual_minimum, parameter.usual_maximum,
                (parameter.flags & ANTIPODE_LOGARITHMIC) != 0 ? ", on a logarithmic scale" : "");
  return fmt::format("  {} {}\n      {}\n      Takes {}{}{}\n", parameter.name,
                     required ? "(required)" : "= " + json_text(json_of(default_value(parameter))),
                     parameter.help, (parameter.flags & ANTIPODE_LIST) != 0 ? "a list, each " : "",
                     accepted_values(parameter), usual);
}

std::string one_plugin_help(const Plugin& plugin) {
  std::string text =
      fmt::format("{} ({}): {}\n\n", plugin.name(), kind_name(plugin.kind()), plugin.abi->help);
  text += plugin.parameters().empty() ? "No parameters\n" : "Parameters, with their defaults:\n";
  for (const antipode_parameter* parameter : plugin.parameters()) {
    text += parameter_help(*parameter);
  }
  if (!plugin.defaults().empty())
    text +=
        fmt::format("\nWhere the file leaves them out: {}\n", fmt::join(plugin.defaults(), ", "));
  std::vector<std::string_view> abilities;
  for (const auto* next = plugin.abi->abilities; next->name != nullptr; ++next) {
    abilities.emplace_back(next->name);
  }
  text += fmt::format("\nAbilities: {}\n", fmt::join(abilities, ", "));
  if (plugin.kind() == Kind::sampler) {
    text += plugin.needs().empty()
                ? "Needs:     nothing of a model, so it can be a proposal\n"
                : fmt::format("Needs:     {}\n", fmt::join(plugin.needs(), ", "));
  }
  const PluginBuild& build = plugin.build;
  text += fmt::format("Library:   {}\nDigest:    {}\n", build.path.string(), build.digest);
  if (!build.numerics.empty()) text += fmt::format("Numerics:  {}\n", build.numerics);
  if (build.commit.empty()) return text;
  return text + fmt::format("Commit:    {}{}\n", build.commit,
                            build.dirty ? ", with uncommitted changes" : "");
}

}  // namespace

std::string plugin_list(const Registry& registry) {
  std::map<std::pair<std::string_view, std::string>, const char*> rows;
  size_t width = 0;
  for (const Plugin& plugin : registry.plugins()) {
    rows[{kind_name(plugin.kind()), plugin.name()}] = plugin.abi->help;
    width = std::max(width, plugin.name().size());
  }
  std::string text;
  for (const auto& [plugin, help] : rows) {
    text += fmt::format("{:<7}  {:<{}}  {}\n", plugin.first, plugin.second, width, help);
  }
  return text;
}

std::string plugin_help(const Registry& registry, const std::string& name) {
  std::vector<std::string> names;
  std::vector<std::string> found;
  for (const Plugin& plugin : registry.plugins()) {
    if (names.emplace_back(plugin.name()) == name) found.push_back(one_plugin_help(plugin));
  }
  if (found.empty()) {
    throw InputError(fmt::format("'{}' is no plugin; {}", name, suggestion(name, names)));
  }
  return fmt::format("{}", fmt::join(found, "\n"));
}

}  // namespace antipode::host
