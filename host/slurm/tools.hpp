// Slurm's own commands. Each throws InputError with what the command said.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace antipode::host {

struct SlurmJob {
  std::string id;
  std::string cluster;  // empty for the default one
};

// Options on the command line beat the SBATCH_ variables, which beat those in the script.
SlurmJob sbatch(const std::filesystem::path& script, std::vector<std::string> options);

// Those of the jobs that wait or run: "12" for a job, and also "12_3" for a task of an array.
std::set<std::string> squeue(const std::vector<std::string>& ids, const std::string& cluster);

}  // namespace antipode::host
