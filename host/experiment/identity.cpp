#include "host/experiment/identity.hpp"

#include <fmt/format.h>
#include "host/experiment/run_keys.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {

std::string run_identity(const RunSpec& run, const std::string& dataset_digest,
                         const CodeDigest& code) {
  Digest digest;
  digest.add(fmt::to_string(results_version)).add(dataset_digest).add(fmt::to_string(run.seed));
  digest.add(fingerprint(run.model, code));
  if (run.sampler) {
    digest.add(fingerprint(*run.sampler, code));
    digest.add(json_text(train_params(run))).add(json_text(eval_params(run)));
  } else {
    digest.add(eval_params(run).at("cold").get<std::string>());
  }
  return digest.hex();
}

CodeDigest first_release_code(std::map<std::string, std::string> binaries) {
  return [binaries = std::move(binaries)](const Plugin& plugin) {
    const auto then = binaries.find(plugin.full_name());
    const bool is_alike = then != binaries.end() && plugin.build.numerics == first_release_numerics;
    return is_alike ? then->second : plugin.build.digest;
  };
}

}  // namespace antipode::host
