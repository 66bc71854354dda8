#include "host/worker/describing.hpp"

#include <fmt/core.h>
#include <algorithm>
#include "host/plugins/description.hpp"
#include "host/process/child.hpp"
#include "host/system/binary.hpp"
#include "host/system/folders.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

using Paths = std::vector<std::filesystem::path>;

constexpr double describing_timeout = 120;

struct Described {
  std::optional<PluginDescription> plugin;
  std::string fault;

  void serialize(auto& archive) { archive(plugin, fault); }
};

// A library that ends its worker is found by halving, and skipped like any other that is unusable.
void describe_into(Registry& registry, const Paths& libraries) {
  const ChildEnd end = Child(Program::worker, describing_task, to_binary(libraries))
                           .wait(describing_timeout,
                                 [](std::string_view output) { fmt::print(stderr, "{}", output); });
  if (end.how == ChildEnd::How::answered) {
    for (Described& each : from_binary<std::vector<Described>>(end.text)) {
      each.plugin ? registry.add(described_plugin(std::move(*each.plugin)))
                  : registry.skip(each.fault);
    }
  } else if (libraries.size() > 1) {
    const auto middle = libraries.begin() + std::ssize(libraries) / 2;
    describe_into(registry, {libraries.begin(), middle});
    describe_into(registry, {middle, libraries.end()});
  } else {
    registry.skip(fmt::format("{} cannot be loaded ({})", libraries.at(0).string(), end.text));
  }
}

}  // namespace

Paths own_plugin_folders(const std::vector<std::string>& given) {
  const std::filesystem::path shipped = executable_path().parent_path();
  Paths folders;
  for (const auto& folder : plugin_folders({given.begin(), given.end()})) {
    if (folder.empty() || folder == shipped || folder == shipped / "plugins") continue;
    folders.push_back(absolute(folder).lexically_normal());
  }
  return folders;
}

Paths with_usual_folders(Paths own) {
  std::ranges::move(plugin_folders({}), std::back_inserter(own));
  return own;
}

Registry describe_plugins(const Paths& folders) {
  Registry registry;
  describe_into(registry, libraries_in(folders));
  return registry;
}

std::string serve_describing(std::string_view request) {
  std::vector<Described> all;
  for (const std::filesystem::path& library : from_binary<Paths>(request)) {
    try {
      all.push_back({description_of(load_plugin(library)), ""});
    } catch (const InputError& error) {
      all.push_back({std::nullopt, error.what()});
    }
  }
  return to_binary(all);
}

}  // namespace antipode::host
