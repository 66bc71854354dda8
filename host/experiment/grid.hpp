// A table's checked values, and their combinations.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/experiment/json_text.hpp"
#include "host/experiment/schema.hpp"

namespace antipode::host {

struct Setting {
  Value value;
  std::string json;
};

// One value for each key.
struct Combination {
  const Plugin* plugin = nullptr;
  std::map<std::string, Setting> settings;

  // Removes a key of the host, and returns its value if the table gave one.
  template <class Type>
  std::optional<Type> take(const std::string& key) {
    auto taken = settings.extract(key);
    if (taken.empty()) return std::nullopt;
    return std::get<Type>(std::move(taken.mapped().value.held));
  }

  // These describe the plugin with the settings that are left.
  Configured configured() const;
  JsonFields fields() const;
};

// What reading a table depends on.
struct Surroundings {
  const Registry& registry;
  std::filesystem::path folder;  // of the experiment file

  // The absolute path of a file that must exist.
  std::filesystem::path file(const std::string& written, const Place& place) const;
};

// A path as `params` shows it, with nothing of this machine added.
std::string json_path(const std::string& written);

class Grid {
 public:
  // Checks each key and value, and fills in the plugin's defaults.
  Grid(const Entry& table, const Schema& schema, const Surroundings& surroundings, int depth = 0);

  const Plugin* plugin() const { return plugin_; }
  // The number of combinations, which may be past any integer.
  double size() const;
  // The key that is written last changes fastest. Refuses an axis that repeats a value.
  std::vector<Combination> combinations() const;

 private:
  struct Axis {
    std::string key;
    Place place;
    std::vector<Setting> values = {};
    std::vector<Grid> proposals = {};  // in place of `values`

    std::vector<Setting> expanded() const;
  };

  void add_axis(const Entry& entry, const antipode_parameter& parameter,
                const Surroundings& surroundings, int depth);

  const Plugin* plugin_;
  std::vector<Axis> axes_;
};

}  // namespace antipode::host
