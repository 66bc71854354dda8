// Slurm's own commands. Each throws InputError with what the command said.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace antipode::host {

// Returns the job's id.
std::string sbatch(const std::filesystem::path& script, std::vector<std::string> options);

// The user's jobs that wait or run: "12" for a job, and also "12_3" for a task of an array.
std::set<std::string> squeue();

}  // namespace antipode::host
