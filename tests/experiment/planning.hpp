#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "host/experiment/plan.hpp"
#include "host/system/input_error.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::host {

using Texts = std::vector<std::string>;

inline std::vector<std::filesystem::path> planning_folders() {
  return {test::test_plugin_folder("experiment"),
          test::antipode_executable().parent_path() / "plugins"};
}

class Planning : public testing::Test {
 protected:
  // Lines 1 to 7; what a test appends starts on line 8, inside the sampler's table.
  static inline const std::string smallest = R"(name = "trial"
[[dataset]]
preset = "lastfm"
[[model]]
plugin = "learner"
[[sampler]]
plugin = "uniform"
)";

  Planning() {
    for (const char* name : {"a.txt", "b.txt", "c.txt", "rules.py"}) sandbox.write(name, name);
  }

  Plan plan(const std::string& text, const Texts& overrides = {}) const {
    static const Registry registry(planning_folders());
    return make_plan({sandbox.path("x.toml"), text, overrides}, registry);
  }

  // The error, without the sandbox's path.
  std::string refusal(const std::string& text, const Texts& overrides = {}) const {
    try {
      plan(text, overrides);
      return "accepted";
    } catch (const InputError& error) {
      std::string message = error.what();
      const std::string folder = sandbox.path().string();
      for (size_t at = 0; (at = message.find(folder)) != std::string::npos;) {
        message.erase(at, folder.size());
      }
      return message;
    }
  }

  test::Sandbox sandbox;
};

template <class Type>
const Type& setting_of(const Configured& configured, const std::string& key) {
  return std::get<Type>(configured.settings.at(key).held);
}

inline const Configured& proposal_of(const Cell& cell) {
  return *setting_of<std::shared_ptr<const Configured>>(cell.run.sampler.value(), "proposal");
}

// What `describe` says of each cell.
template <class Describe>
Texts each_cell(const Plan& plan, Describe describe) {
  Texts texts;
  for (const Cell& cell : plan.cells) texts.push_back(describe(cell));
  return texts;
}

}  // namespace antipode::host
