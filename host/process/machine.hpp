// The machine, and how much of it this process may use.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace antipode::host {

std::string host_name();
std::string processor_name();

struct Allowance {
  uint32_t cores;
  double memory_bytes;
};

// The affinity mask and the free memory, cut down by the limits of this process's control groups.
// `root` holds proc and sys.
Allowance allowance(const std::filesystem::path& root = "/");

// The most memory that this process has had resident.
double peak_resident_bytes();

}  // namespace antipode::host
