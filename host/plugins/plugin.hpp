#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <functional>
#include "antipode/abi.h"
#include "host/plugins/build.hpp"

namespace antipode::host {

enum class Kind : uint32_t {
  dataset = ANTIPODE_KIND_DATASET,
  sampler = ANTIPODE_KIND_SAMPLER,
  model = ANTIPODE_KIND_MODEL,
  loss = ANTIPODE_KIND_LOSS
};

std::string_view kind_name(Kind kind);

// The name of a model's parameter of type LOSS.
inline constexpr std::string_view loss_key = "loss";

// Of one of the ABI's lists, which may be null.
std::vector<std::string> texts_of(const char* const* list);

bool is_in_range(double number, const antipode_parameter& parameter);

// What a library declares. The functions in `abi` are null unless this process has loaded it.
struct Plugin {
  const antipode_plugin* abi;
  PluginBuild build;

  // "model/lightgcn".
  std::string full_name() const;
  // What stands for the plugin in a run's identity: its numerics, or else its binary.
  std::string code_digest() const;
  std::string name() const { return abi->name; }
  Kind kind() const { return Kind{abi->kind}; }
  std::vector<const antipode_parameter*> parameters() const;
  const antipode_parameter* parameter(std::string_view name) const;  // null if it has none
  bool takes_loss() const;
  std::vector<std::string> needs() const { return texts_of(abi->needs); }
  std::vector<std::string> defaults() const { return texts_of(abi->defaults); }
  bool can(std::string_view ability) const;
};

struct Configured;

// A file that a parameter names.
struct FileValue {
  std::filesystem::path path;  // absolute
  std::string digest;
  std::string written = {};         // as `params` shows it
  std::filesystem::path copy = {};  // a private one, which the plugin gets in place of `path`
};

// One alternative for each of the ABI's parameter types, and one for a list.
struct Value {
  std::variant<bool, int64_t, double, std::string, FileValue, std::shared_ptr<const Configured>,
               std::vector<Value>>
      held;
};

// A plugin with checked settings. A parameter that `settings` lacks takes its default; one of type
// FILE, SAMPLER or LOSS must be there.
struct Configured {
  const Plugin* plugin = nullptr;
  std::map<std::string, Value> settings;

  Value value_of(const antipode_parameter& parameter) const;
  // A sampler's, of the model: the plugin's own, and those that these settings add.
  std::vector<std::string> needs() const;
  // The parameter that makes it need this, or null.
  const antipode_parameter* parameter_that_needs(std::string_view ability) const;
  // A model's; null if it takes none.
  const Configured* loss() const;
};

using CodeDigest = std::function<std::string(const Plugin&)>;

// Digests in which a file counts by its content, and a plugin by `code`.
std::string fingerprint(const Value& value, const CodeDigest& code);
std::string fingerprint(const Configured& configured, const CodeDigest& code);
// Whether the parameter is ADDED and has its default, and so counts in no fingerprint.
bool is_as_before(const Configured& configured, const antipode_parameter& parameter);

// The plugin with its loss or proposals, and the files that their parameters name.
struct Dependencies {
  void add(const Configured& configured);
  void add(const Value& value);

  std::vector<const Plugin*> plugins;
  std::vector<const FileValue*> files;
};

// The declared default of a parameter. For a SAMPLER or LOSS it is the plugin's name.
Value default_value(const antipode_parameter& parameter);

}  // namespace antipode::host
