#include "host/experiment/compatibility.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace antipode::host {
namespace {

void check_needs(const RunSpec& run, const PluginTable& sampler, const PluginTable& model) {
  std::vector<std::string> missing = run.sampler->needs();
  std::erase_if(missing, [&](const std::string& need) { return run.model.plugin->can(need); });
  if (missing.empty()) return;
  const antipode_parameter* cause = run.sampler->parameter_that_needs(missing.front());
  sampler.table.place_of("plugin").refuse(
      fmt::format("sampler '{}' needs {}, which model '{}' ({}) lacks; {}list in its 'models' "
                  "those that it can run with",
                  sampler.label, fmt::join(missing, " and "), model.label,
                  model.table.place_of("plugin").text(),
                  cause == nullptr ? "" : fmt::format("switch its '{}' off, or ", cause->name)));
}

void check_negatives(const RunSpec& run, const PluginTable& sampler) {
  const Configured* loss = run.model.loss();
  const bool has_own_width = std::ranges::any_of(run.sampler->needs(), [](const std::string& need) {
    return need == ANTIPODE_SHARED_NEGATIVES || need == ANTIPODE_WEIGHTED_NEGATIVES;
  });
  if (loss == nullptr || has_own_width || run.train.negatives >= loss->plugin->abi->least_negatives)
    return;
  sampler.table.place_of("negatives")
      .refuse(fmt::format("loss '{}' is degenerate with negatives = {}: give at least {}, or leave "
                          "'negatives' out for the loss's own default",
                          loss->plugin->name(), run.train.negatives,
                          loss->plugin->abi->least_negatives));
}

}  // namespace

void check_proposals(const Configured& configured, const PluginTable& sampler) {
  const antipode_parameter* cause = configured.parameter_that_needs(ANTIPODE_PROBABILITIES);
  if (cause == nullptr) return;
  Dependencies proposals;
  for (const auto& [key, value] : configured.settings) proposals.add(value);
  for (const Plugin* proposal : proposals.plugins) {
    if (proposal->can(ANTIPODE_PROBABILITIES)) continue;
    sampler.table.place_of(cause->name)
        .refuse(fmt::format(
            "sampler '{}' needs its proposal's probabilities, which '{}' does not give: "
            "take another proposal, or set {} = {}",
            sampler.label, proposal->name(), cause->name,
            cause->type == ANTIPODE_BOOLEAN ? "false" : "0"));
  }
}

void check_pairing(const RunSpec& run, const PluginTable& sampler, const PluginTable& model) {
  check_needs(run, sampler, model);
  check_negatives(run, sampler);
}

}  // namespace antipode::host
