#pragma once

#include <filesystem>
#include <string>

#include "host/schedule/campaign.hpp"
#include "host/slurm/script.hpp"

namespace antipode::host {

// Submits the runs that the database lacks and that nobody is working on, as a job array, and a job
// that merges their results. Returns what to tell the user.
std::string submit(Campaign& campaign, const std::filesystem::path& path,
                   const SlurmOptions& options);

// The script of that array. It changes nothing.
std::string submission_preview(const Campaign& campaign, const std::filesystem::path& path,
                               const SlurmOptions& options);

// Does one task of the array in `folder`, into a database of the task's own. Returns how many of
// its runs are not done.
size_t run_task(const std::filesystem::path& folder, size_t task, uint32_t threads,
                const WorkerOptions& worker);

}  // namespace antipode::host
