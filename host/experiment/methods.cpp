#include "host/experiment/methods.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/experiment/compatibility.hpp"
#include "host/experiment/model_settings.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {

Methods::Methods(const Experiment& experiment, const Resolver& resolver)
    : experiment_(experiment), resolver_(resolver) {
  for (const PluginTable& source : experiment.models) {
    for (const Combination& model : models_.emplace_back(source.grid.combinations())) {
      Json keys{{"plugin", model.plugin->name()}};
      for (const auto& [key, value] : model.settings) keys[key] = json_of(value);
      duplicates_.is_new(json_text(keys), source);
    }
  }
  for (const PluginTable& source : experiment.samplers) {
    samplers_.emplace_back();
    for (Combination& each : source.grid.combinations()) {
      const auto negatives = each.take<int64_t>("negatives");
      check_proposals(each.configured(), source);
      samplers_.back().push_back({each.configured(), json_of(each.configured()), negatives});
    }
  }
  for (const Combination& each : experiment.train.combinations()) {
    trainings_.push_back({train_spec(each), each.written.contains("negatives")});
  }
}

std::vector<Method> Methods::on(const std::string& dataset_label) {
  duplicates_ = {};
  for (size_t table = 0; table < models_.size(); ++table) {
    for (const Combination& model : models_[table]) add_model(table, model, dataset_label);
  }
  return std::exchange(methods_, {});
}

void Methods::add_model(size_t table, const Combination& model, const std::string& dataset_label) {
  const PluginTable& source = experiment_.models[table];
  if (!model.plugin->can(ANTIPODE_TRAIN)) return add(without_sampler(source, model), source);
  bool is_served =
      !takes_sampler(*model.plugin, loss_of(model, resolver_.registry(), source.table.place));
  if (is_served) {
    Method method = without_sampler(source, model);
    for (const TrainPoint& train : trainings_) {
      method.cell.run.train = train.spec;
      add(method, source);
    }
  }
  const std::vector<Pairing>& pairings = experiment_.pairings[table];
  for (const Pairing& pairing : pairings) {
    if (!admits(experiment_.samplers[pairing.sampler], "datasets", dataset_label)) continue;
    add_pairing(source, model, pairing);
    is_served = true;
  }
  if (is_served) return;
  source.table.place.refuse(
      fmt::format("model '{}' trains, and no [[sampler]] runs with it{}", source.label,
                  pairings.empty() ? "" : fmt::format(" on '{}'", dataset_label)));
}

void Methods::add_pairing(const PluginTable& source, const Combination& model,
                          const Pairing& pairing) {
  const PluginTable& sampler = experiment_.samplers[pairing.sampler];
  for (Combination changed : pairing.model_changes.combinations()) {
    const auto own_loss = changed.written.find(std::string(loss_key));
    const std::optional<Place> names_loss =
        own_loss == changed.written.end() ? std::nullopt : std::optional(own_loss->second);
    changed.plugin = model.plugin;
    changed.settings.insert(model.settings.begin(), model.settings.end());
    changed.written.insert(model.written.begin(), model.written.end());
    apply_defaults(*sampler.grid.plugin(), resolver_, changed);
    const Plugin* loss = loss_of(changed, resolver_.registry(), source.table.place);
    has_run_[pairing.sampler] |= takes_sampler(*model.plugin, loss);
    if (!takes_sampler(*model.plugin, loss)) {
      if (!names_loss) continue;
      names_loss->refuse(
          fmt::format("loss '{}' takes no sampler: name it in a [[model]] table", loss->name()));
    }
    std::optional<uint32_t> usual = default_negatives(*sampler.grid.plugin(), resolver_);
    if (!usual && loss != nullptr) usual = default_negatives(*loss, resolver_);

    Method method = without_sampler(source, changed);
    RunSpec& run = method.cell.run;
    method.cell.sampler_label = sampler.label;
    for (const SamplerPoint& point : samplers_[pairing.sampler]) {
      run.sampler = point.configured;
      method.params["sampler"] = point.params;
      for (const TrainPoint& train : trainings_) {
        run.train = train.spec;
        if (usual && !train.sets_negatives) run.train.negatives = *usual;
        if (point.negatives) run.train.negatives = static_cast<uint32_t>(*point.negatives);
        check_pairing(run, sampler, source);
        add(method, sampler);
      }
    }
  }
}

Method Methods::without_sampler(const PluginTable& source, Combination model) {
  if (const Plugin* loss = loss_of(model, resolver_.registry(), source.table.place)) {
    for (const auto& [key, place] : model.written) {
      if (model.plugin->parameter(key) == nullptr)
        is_used_[{place.text(), key}] |= loss->parameter(key) != nullptr;
    }
    apply_defaults(*loss, resolver_, model);
  }
  const RunSpec run{
      with_loss(model, resolver_, source.table.place), std::nullopt, {}, experiment_.eval};
  return {{0, source.label, no_sampler_label, "", run},
          {{"model", json_of(run.model)}, {"sampler", Json::object()}}};
}

void Methods::add(Method method, const PluginTable& source) {
  method.params["train"] = train_params(method.cell.run);
  method.params["eval"] = eval_params(method.cell.run);
  if (duplicates_.is_new(json_text(method.params) + method.cell.model_label, source))
    methods_.push_back(std::move(method));
}

std::vector<std::string> Methods::notes() const {
  std::vector<std::string> lines;
  for (const auto& [sampler, has_run] : has_run_) {
    if (!has_run) {
      lines.push_back(fmt::format("{}: sampler '{}' does not run, since the loss takes none",
                                  experiment_.samplers[sampler].table.place.text(),
                                  experiment_.samplers[sampler].label));
    }
  }
  for (const auto& [key, is_used] : is_used_) {
    if (!is_used)
      lines.push_back(fmt::format("{}: '{}' has no effect, since the loss has no such key",
                                  key.first, key.second));
  }
  return lines;
}

}  // namespace antipode::host
