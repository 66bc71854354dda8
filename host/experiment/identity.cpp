#include "host/experiment/identity.hpp"

#include <fmt/format.h>
#include <algorithm>
#include "host/experiment/run_keys.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {
namespace {

std::string identity_with(const std::string& model_fingerprint, const RunSpec& run,
                          const std::string& dataset_digest, const CodeDigest& code) {
  Digest digest;
  digest.add(fmt::to_string(results_version)).add(dataset_digest).add(fmt::to_string(run.seed));
  digest.add(model_fingerprint);
  if (run.sampler) digest.add(fingerprint(*run.sampler, code));
  if (run.trains()) {
    digest.add(json_text(train_params(run))).add(json_text(eval_params(run)));
  } else {
    digest.add(eval_params(run).at("cold").get<std::string>());
  }
  return digest.hex();
}

// That release had no loss plugins. A model had the loss's name and a temperature in their place.
std::string first_release_fingerprint(const Configured& model, double temperature,
                                      const CodeDigest& code) {
  const Configured* loss = model.loss();
  if (loss == nullptr || loss->plugin->build.numerics != first_release_numerics)
    return fingerprint(model, code);
  std::vector<Value> of_loss{{loss->plugin->name()}};
  for (const antipode_parameter* parameter : loss->plugin->parameters()) {
    if (is_as_before(*loss, *parameter)) continue;
    if ((parameter->flags & ANTIPODE_ADDED) != 0) return fingerprint(model, code);
    of_loss.push_back(loss->value_of(*parameter));
  }
  if (of_loss.size() == 1) of_loss.push_back({temperature});
  Digest digest;
  digest.add(code(*model.plugin));
  for (const antipode_parameter* parameter : model.plugin->parameters()) {
    if (is_as_before(model, *parameter)) continue;
    for (const Value& value :
         parameter->type == ANTIPODE_LOSS ? of_loss : std::vector(1, model.value_of(*parameter)))
      digest.add(fingerprint(value, code));
  }
  return digest.hex();
}

}  // namespace

std::string run_identity(const RunSpec& run, const std::string& dataset_digest) {
  const CodeDigest code = &Plugin::code_digest;
  return identity_with(fingerprint(run.model, code), run, dataset_digest, code);
}

FirstReleaseRun first_release_run(const Json& binaries, const std::string& params) {
  const Json temperature = Json::parse(params).at("model").value("temperature", Json());
  return {binaries, temperature.is_number() ? temperature.get<double>() : 0};
}

std::string first_release_identity(const RunSpec& run, const std::string& dataset_digest,
                                   const FirstReleaseRun& then) {
  const CodeDigest code = [&](const Plugin& plugin) {
    const auto binary = then.binaries.find(plugin.full_name());
    const bool is_alike =
        binary != then.binaries.end() && plugin.build.numerics == first_release_numerics;
    return is_alike ? binary->second : plugin.build.digest;
  };
  return identity_with(first_release_fingerprint(run.model, then.temperature, code), run,
                       dataset_digest, code);
}

}  // namespace antipode::host
