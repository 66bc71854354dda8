// The batch scripts of a submission.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace antipode::host {

struct SlurmOptions {
  std::optional<std::string> partition;
  std::optional<std::string> time;
  std::optional<std::string> memory;
  std::vector<std::string> extra;  // each one option of sbatch
  uint32_t threads = 1;
  uint32_t most_tasks = 1000;
  std::optional<uint32_t> tasks_at_once;
  std::vector<std::string> task_arguments;  // for `antipode task`
};

struct Script {
  std::string text;
  std::vector<std::string> options;  // those of its #SBATCH lines, as words for the command line
};

struct Scripts {
  Script tasks;
  Script merge;
};

// Both paths are absolute. Throws InputError for an option that no #SBATCH line can hold.
Scripts batch_scripts(const std::filesystem::path& folder, const std::filesystem::path& database,
                      size_t tasks, const SlurmOptions& options);

}  // namespace antipode::host
