#include <fmt/format.h>

#include "host/experiment/plan.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {

std::string run_identity(const Cell& cell, const std::string& dataset_digest) {
  const RunSpec& run = cell.run;
  Digest digest;
  digest.add(fmt::to_string(results_version)).add(dataset_digest).add(fmt::to_string(run.seed));
  digest.add(fingerprint(run.model));
  if (run.sampler) {
    digest.add(fingerprint(*run.sampler));
    digest.add(json_text(train_params(run))).add(json_text(eval_params(run)));
  } else {
    digest.add(eval_params(run).at("cold").get<std::string>());
  }
  return digest.hex();
}

}  // namespace antipode::host
