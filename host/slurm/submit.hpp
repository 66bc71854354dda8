#pragma once

#include <filesystem>
#include <string>

#include "host/schedule/planned_call.hpp"
#include "host/slurm/script.hpp"

namespace antipode::host {

// Submits the runs that the database lacks and that nobody is working on, as a job array, and a job
// that merges their results. Returns what to tell the user.
std::string submit(PlannedCall& call, const std::filesystem::path& path,
                   const SlurmOptions& options);

// The script of that array. It changes nothing.
std::string submission_preview(PlannedCall& call, const std::filesystem::path& path,
                               const SlurmOptions& options);

}  // namespace antipode::host
