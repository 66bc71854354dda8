#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "antipode/export.hpp"
#include "host/plugins/plugin.hpp"
#include "host/plugins/services.hpp"

namespace antipode::host {

// A plugin reported an error or broke the ABI's rules. The message names the plugin.
class PluginError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Instance;

struct InstanceContext {
  uint64_t seed = 0;
  const antipode_graph* graph = nullptr;
  std::string graph_digest = {};
  const Instance* model = nullptr;  // lent to a sampler that needs it
  // Starts the sampler that a parameter names, and keeps it alive as long as the instance.
  std::function<const antipode_proposal*(const std::string& parameter, const Configured&)>
      start_proposal = {};
  // As in antipode_setup.
  const uint64_t* dislike_offsets = nullptr;
  const uint32_t* dislike_items = nullptr;
  const double* times = nullptr;
};

// A created plugin.
class Instance {
 public:
  Instance(const Configured& configured, const Runtime& runtime, const InstanceContext& context);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  const Plugin& plugin() const { return plugin_; }
  void* handle() const { return handle_; }

  // Nothing if the plugin lacks the ability.
  template <class Table>
  std::optional<Table> table(std::string_view ability) const {
    const antipode_ability* found = find_ability(plugin_.abi->abilities, ability);
    if (found == nullptr) return std::nullopt;
    return whole(static_cast<const Table*>(found->table));
  }

  // Turns what a call returned into PluginError or Cancelled.
  void check(antipode_error error) const;
  [[noreturn]] void fail(std::string_view fault) const;

  // Empty for a plugin with no state.
  std::string save(Scope scope) const;
  void save(Scope scope, std::string& append_to) const;
  void load(Scope scope, std::string_view state) const;

 private:
  antipode_value lend(const std::string& name, const Value& value, const InstanceContext& context);

  const Plugin& plugin_;
  Services services_;
  std::deque<std::string> texts_;
  std::deque<std::vector<antipode_value>> lists_;
  std::vector<antipode_value> values_;
  std::vector<const char*> fingerprints_;
  std::vector<antipode_ability> model_abilities_;
  std::unique_ptr<Instance> loss_;
  antipode_setup setup_{};
  void* handle_ = nullptr;
};

// Streams over bytes in memory. The arguments outlive the results.
antipode_writer writer_into(std::string& bytes);
antipode_reader reader_over(std::string_view& remaining);

}  // namespace antipode::host
