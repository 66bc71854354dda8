// A table's checked values, and their combinations.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/experiment/resolver.hpp"
#include "host/experiment/schema.hpp"

namespace antipode::host {

// One value for each key.
struct Combination {
  const Plugin* plugin = nullptr;
  std::map<std::string, Value> settings;
  std::map<std::string, Place> written = {};  // the keys that are not just defaults

  // Removes a key of the host, and returns its value if the table gave one.
  template <class Type>
  std::optional<Type> take(const std::string& key) {
    auto taken = settings.extract(key);
    if (taken.empty()) return std::nullopt;
    return std::get<Type>(std::move(taken.mapped().held));
  }

  // The plugin with the settings that are left.
  Configured configured() const { return {plugin, settings}; }
};

class Grid {
 public:
  // Checks each key and value, and fills in the plugin's defaults.
  Grid(const Entry& table, const Schema& schema, const Resolver& resolver, int depth = 0);

  const Plugin* plugin() const { return plugin_; }
  // The number of combinations, which may be past any integer.
  double size() const;
  // The key that is written last changes fastest. Refuses an axis that repeats a value.
  std::vector<Combination> combinations() const;

 private:
  struct Axis {
    std::string key;
    Place place;
    std::vector<Value> values = {};
    std::vector<Grid> proposals = {};  // in place of `values`
    bool is_written = true;

    std::vector<Value> expanded() const;
  };

  void add_axis(const Entry& entry, const antipode_parameter& parameter, const Resolver& resolver,
                int depth);
  void add_loss_axis(const Entry& entry, const antipode_parameter& likely);

  const Plugin* plugin_;
  std::vector<Axis> axes_;
};

}  // namespace antipode::host
