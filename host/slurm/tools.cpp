#include "host/slurm/tools.hpp"

#include <fmt/format.h>
#include <iterator>
#include <sstream>
#include "host/process/spawn.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {

SlurmJob sbatch(const std::filesystem::path& script, std::vector<std::string> options) {
  options.insert(options.begin(), {"sbatch", "--parsable"});
  options.push_back(script);
  // The last line is ID or ID;CLUSTER. A site's own checks may print others.
  std::istringstream lines(output_of(options, {"SBATCH_ARRAY_INX=", "SBATCH_WAIT="}));
  SlurmJob job;
  for (std::string line; lines >> line;) {
    const size_t semicolon = std::min(line.find(';'), line.size());
    job = {line.substr(0, semicolon), line.substr(std::min(semicolon + 1, line.size()))};
  }
  if (job.id.empty()) throw InputError("sbatch has printed no job's id");
  return job;
}

std::set<std::string> squeue(const std::vector<std::string>& ids, const std::string& cluster) {
  // Asked about one id alone, squeue fails once that job is forgotten.
  std::vector<std::string> words{
      "squeue",         "--all",
      "--array",        "--noheader",
      "--format=%F %i", fmt::format("--jobs={},{}", fmt::join(ids, ","), ids.front())};
  if (!cluster.empty()) words.push_back("--clusters=" + cluster);
  // Any of these would hide jobs that are alive.
  std::istringstream lines(output_of(words, {"SQUEUE_", "SLURM_CLUSTERS="}));
  return {std::istream_iterator<std::string>(lines), {}};
}

}  // namespace antipode::host
