#pragma once

#include <cstdint>
#include <string>

#include "host/experiment/plan.hpp"
#include "host/plugins/runtime.hpp"

namespace antipode::host {

// For each static sampler of the plan's first data set, with its first seed: how often each item
// comes in `draws` negatives for the user. `format` is one of row_formats.
void print_sample_counts(const Plan& plan, const std::string& user_id, uint64_t draws,
                         const std::string& format, const Runtime& runtime);

}  // namespace antipode::host
