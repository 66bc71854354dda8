#include <fmt/format.h>

#include "host/experiment/json_text.hpp"
#include "host/experiment/plan.hpp"
#include "host/experiment/sections.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {
namespace {

// A file enters by its content, and a plugin by its binary.
void add_to_identity(Digest& digest, const Configured& configured) {
  digest.add(configured.plugin->digest);
  for (const antipode_parameter* parameter : configured.plugin->parameters()) {
    const auto set = configured.settings.find(parameter->name);
    const Value value = set == configured.settings.end() ? default_value(*parameter) : set->second;
    if (const auto* file = std::get_if<FileValue>(&value.held)) {
      digest.add(file->digest);
    } else if (const auto* inner = std::get_if<std::shared_ptr<const Configured>>(&value.held)) {
      add_to_identity(digest, **inner);
    } else {
      digest.add(json_value(value));
    }
  }
}

}  // namespace

std::string run_identity(const Cell& cell, const std::string& dataset_digest) {
  const RunSpec& run = cell.run;
  Digest digest;
  digest.add(fmt::to_string(results_version)).add(dataset_digest).add(fmt::to_string(run.seed));
  add_to_identity(digest, run.model);
  if (run.sampler) {
    add_to_identity(digest, *run.sampler);
    digest.add(train_params(run)).add(eval_params(run));
  } else {
    digest.add(cold_names.at(static_cast<size_t>(run.eval.cold)));
  }
  return digest.hex();
}

}  // namespace antipode::host
