#pragma once

#include <filesystem>
#include "host/worker/training.hpp"

namespace antipode::host {

// Does one task of the array in `folder`, into a database of the task's own. Returns how many of
// its runs are not done.
size_t run_task(const std::filesystem::path& folder, size_t task, uint32_t threads,
                const WorkerOptions& worker);

}  // namespace antipode::host
