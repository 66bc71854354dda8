#include "host/cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "host/system/input_error.hpp"
#include "host/worker/describing.hpp"

namespace antipode::host {
namespace {

Registry naming_skipped(Registry registry) {
  for (const std::string& reason : registry.skipped()) fmt::print(stderr, "skipped: {}\n", reason);
  return registry;
}

}  // namespace

std::vector<Command>& commands() {
  static std::vector<Command> registered;
  return registered;
}

std::vector<std::string> Arguments::all(const std::string& option) const {
  std::vector<std::string> values;
  for (const auto& [name, value] : options_) {
    if (name == option) values.push_back(value);
  }
  return values;
}

std::optional<std::string> Arguments::text(const std::string& option) const {
  const std::vector<std::string> values = all(option);
  if (values.empty()) return std::nullopt;
  return values.back();
}

std::string Arguments::required(const std::string& option) const {
  if (const auto value = text(option)) return *value;
  throw InputError(fmt::format("--{} is required", option));
}

std::optional<uint64_t> Arguments::number(const std::string& option, uint64_t least,
                                          uint64_t most) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  uint64_t value = 0;
  const char* end = given->data() + given->size();
  const auto [stop, error] = std::from_chars(given->data(), end, value);
  if (error != std::errc() || stop != end || value < least || value > most) {
    throw InputError(fmt::format("--{} is '{}': give a whole number from {} to {}", option, *given,
                                 least, most));
  }
  return value;
}

std::string Arguments::choice(const std::string& option,
                              const std::vector<std::string>& choices) const {
  std::string value = text(option).value_or(choices.front());
  if (std::ranges::find(choices, value) == choices.end()) {
    throw InputError(
        fmt::format("--{} is '{}': give one of {}", option, value, fmt::join(choices, ", ")));
  }
  return value;
}

std::optional<uint32_t> Arguments::threads() const {
  if (const auto count = number(threads_option.name, 1, 1024)) return static_cast<uint32_t>(*count);
  return std::nullopt;
}

std::optional<int64_t> Arguments::variant() const { return number("variant", 0, 1'000'000'000); }

Registry Arguments::registry() const {
  const std::vector<std::string> folders = all(plugins_option.name);
  return naming_skipped(Registry(plugin_folders({folders.begin(), folders.end()})));
}

Registry Arguments::described_plugins() const {
  const std::vector<std::string> folders = all(plugins_option.name);
  return naming_skipped(describe_plugins(plugin_folders({folders.begin(), folders.end()})));
}

}  // namespace antipode::host
