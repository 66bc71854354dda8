#include "host/process/machine.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <optional>

#include "host/system/threads.hpp"

namespace antipode::host {
namespace {

namespace fs = std::filesystem;

constexpr double unlimited = std::numeric_limits<double>::infinity();

// From a file of lines "key: value".
std::optional<std::string> proc_value(const fs::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const size_t value = line.find_first_not_of(" \t:", key.size());
    if (line.starts_with(key) && value != std::string::npos) return line.substr(value);
  }
  return std::nullopt;
}

// The file's nth number. "max", -1 and a missing file all mean no limit.
double limit_in(const fs::path& file, int nth = 0) {
  std::ifstream words(file);
  double limit = 0;
  for (int n = 0; n <= nth; ++n) words >> limit;
  return words && limit > 0 ? limit : unlimited;
}

double quota_cores(double quota, double period) {
  return quota == unlimited ? unlimited : std::ceil(quota / period);
}

}  // namespace

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

std::string processor_name() {
  utsname system{};
  uname(&system);
  return proc_value("/proc/cpuinfo", "model name").value_or(system.machine);
}

Allowance allowance(const fs::path& root) {
  double cores = available_cores();
  const auto free_kilobytes = proc_value(root / "proc/meminfo", "MemAvailable");
  double memory = free_kilobytes ? 1024 * std::stod(*free_kilobytes) : unlimited;

  // Each line is ID:CONTROLLERS:PATH, with no controllers in version 2. A limit anywhere above a
  // group holds for it too.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    fs::path folder = root / "sys/fs/cgroup" / controllers;
    for (const fs::path& part : fs::path(path)) {
      folder /= part.relative_path();
      memory = std::min(
          {memory, limit_in(folder / "memory.max"), limit_in(folder / "memory.limit_in_bytes")});
      cores = std::min({cores,
                        quota_cores(limit_in(folder / "cpu.max"), limit_in(folder / "cpu.max", 1)),
                        quota_cores(limit_in(folder / "cpu.cfs_quota_us"),
                                    limit_in(folder / "cpu.cfs_period_us"))});
    }
  }
  return {static_cast<uint32_t>(std::max(cores, 1.0)), memory};
}

double peak_resident_bytes() {
  // getrusage would also count what the parent had when it started this process.
  return 1024 * std::stod(proc_value("/proc/self/status", "VmHWM").value_or("0"));
}

}  // namespace antipode::host
