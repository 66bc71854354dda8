// Input past one of these is refused. Each lies well above any public data set.
#pragma once

#include <cstdint>

namespace antipode::host {

inline constexpr uint32_t max_id_bytes = 1024;
inline constexpr uint64_t max_rows = 1'000'000'000;  // of one file
inline constexpr uint64_t max_unpacked_bytes = uint64_t{512} << 30U;
inline constexpr uint64_t max_download_bytes = uint64_t{256} << 20U;

// Real data packs to no less than a fiftieth, so this stops a runaway file within a second.
inline constexpr uint64_t max_unpacking_ratio = 250;
inline constexpr uint64_t unpacking_allowance = uint64_t{64} << 20U;

}  // namespace antipode::host
