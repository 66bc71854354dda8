// How many pairs each user holds out.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "antipode/random.hpp"
#include "host/data/dataset.hpp"
#include "host/data/id_table.hpp"

namespace antipode::host {

// Where a user or item finds its random numbers, whatever the other ids are.
uint64_t stream_position(std::string_view id);

// Each user's share, rounded, but never its last pair.
std::vector<uint32_t> rounded_quotas(const Lists& lists, double share);

// Users who have few pairs all round the same way. Where that misses the share badly, this rounds
// down for all and then up for a random choice, so that the share is met. Returns whether it did.
bool meet_share(std::vector<uint32_t>& quotas, const Lists& lists, double share,
                const Ids& user_ids, const Stream& stream);

}  // namespace antipode::host
