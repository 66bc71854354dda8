#include <fmt/format.h>

#include "host/experiment/plan.hpp"
#include "host/experiment/sections.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {

std::string run_identity(const Cell& cell, const std::string& dataset_digest) {
  const RunSpec& run = cell.run;
  Digest digest;
  digest.add(fmt::to_string(results_version)).add(dataset_digest).add(fmt::to_string(run.seed));
  digest.add(fingerprint(run.model));
  if (run.sampler) {
    digest.add(fingerprint(*run.sampler));
    digest.add(train_params(run)).add(eval_params(run));
  } else {
    digest.add(cold_names.at(static_cast<size_t>(run.eval.cold)));
  }
  return digest.hex();
}

}  // namespace antipode::host
