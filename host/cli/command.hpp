#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/plugins/registry.hpp"

namespace antipode::host {

struct Option {
  const char* name;        // without the dashes
  const char* value_name;  // null for a switch
  const char* help;
  bool repeatable = false;
};

inline constexpr Option db_option{"db", "PATH", "The results database (default: results.db)"};
inline constexpr Option plugins_option{"plugins", "DIR", "Another folder of plugins", true};
inline constexpr Option set_option{"set", "KEY=VALUE", "Overrides a key of the file", true};
inline constexpr Option threads_option{"threads", "N", "Threads for each run"};

// A parsed command line. Wrong values throw InputError.
class Arguments {
 public:
  using Given = std::vector<std::pair<std::string, std::string>>;

  Arguments(std::vector<std::string> operands, Given options)
      : operands_(std::move(operands)), options_(std::move(options)) {}

  const std::vector<std::string>& operands() const { return operands_; }

  std::optional<std::string> first_operand() const {
    return operands_.empty() ? std::nullopt : std::optional(operands_.front());
  }
  bool has(const std::string& option) const { return !all(option).empty(); }
  std::vector<std::string> all(const std::string& option) const;
  std::optional<std::string> text(const std::string& option) const;
  std::string required(const std::string& option) const;
  std::optional<uint64_t> number(const std::string& option, uint64_t least, uint64_t most) const;
  // The first of `choices` is the default.
  std::string choice(const std::string& option, const std::vector<std::string>& choices) const;

  // The shared options.
  std::string database() const { return text(db_option.name).value_or("results.db"); }
  std::optional<uint32_t> threads() const;
  std::optional<int64_t> variant() const;
  // Both name on standard error the libraries that they skip. The first loads the plugins into this
  // process, and the second only learns what they declare.
  Registry registry() const;
  Registry described_plugins() const;

 private:
  std::vector<std::string> operands_;
  Given options_;
};

struct Command {
  const char* name;
  // As the usage line shows them: "FILE", "[EXPERIMENT]" if optional, "DB..." if repeatable.
  std::vector<std::string> operands;
  const char* summary;
  std::vector<Option> options;
  std::vector<std::string> examples;       // each without the leading "antipode "
  int (*run)(const Arguments& arguments);  // returns the exit status
};

std::vector<Command>& commands();

// Each command's file defines one of these.
struct CommandRegistration {
  explicit CommandRegistration(Command command) { commands().push_back(std::move(command)); }
};

}  // namespace antipode::host
