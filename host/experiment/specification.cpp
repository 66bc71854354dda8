#include "host/experiment/specification.hpp"

#include <sys/stat.h>
#include <array>
#include "host/experiment/data_keys.hpp"
#include "host/experiment/datasets.hpp"
#include "host/experiment/model_settings.hpp"
#include "host/experiment/run_keys.hpp"
#include "host/experiment/value_json.hpp"
#include "host/system/digest.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// Reads `params` with the checks and the defaults of an experiment file's tables.
class StoredTables {
 public:
  StoredTables(const Specification& specification, const Registry& registry)
      : params(Json::parse(specification.params)),
        resolver(registry, specification.inputs.experiment_file.parent_path(),
                 specification.inputs.paths, specification.inputs.files) {}

  Entry table(const std::string& key) const {
    return entry_from_json(params.value(key, Json::object()), key, place);
  }

  Combination checked(const Entry& entry, const Schema& schema) const {
    return Grid(entry, schema, resolver).combinations().front();
  }

  Combination plugin_table(Kind kind) const {
    const Entry entry = table(std::string(kind_name(kind)));
    return checked(entry, table_schema(entry, kind, resolver.registry()));
  }

  Json params;
  Resolver resolver;
  Place place{std::make_shared<const std::string>("the run's stored settings")};
};

RunSpec without_sampler(StoredTables& tables, const Specification& specification) {
  Json& eval = tables.params.at("eval");
  const std::string first = eval.at("metric");
  eval.erase("metric");
  eval["metrics"].push_back(first);
  for (const std::string& metric : specification.metrics) {
    if (metric != first) eval["metrics"].push_back(metric);
  }
  return {with_loss(tables.plugin_table(Kind::model), tables.resolver, tables.place), std::nullopt,
          train_spec(tables.checked(tables.table("train"), train_schema())),
          eval_spec(tables.table("eval"), tables.resolver), specification.replicate.seed};
}

}  // namespace

Replicate replicate_of(const SplitSpec& split, uint64_t seed) {
  return {split.repeats > 1 ? split.repeat + 1 : 0, split.folds > 1 ? split.fold + 1 : 0, seed};
}

Json Inputs::binaries() const {
  Json digests = Json::object();
  for (const auto& [name, build] : plugins) digests[name] = build.digest;
  return digests;
}

Json Inputs::builds() const {
  Json all = Json::object();
  for (const auto& [name, build] : plugins) {
    Json& known = all[name] = Json::object();
    if (!build.numerics.empty()) known["numerics"] = build.numerics;
    if (!build.commit.empty()) known.update({{"commit", build.commit}, {"dirty", build.dirty}});
  }
  return all;
}

PlannedData data_of(const Specification& specification, const Registry& registry) {
  const StoredTables tables(specification, registry);
  PlannedData data{
      "",
      resolve_dataset(tables.table("dataset"), tables.plugin_table(Kind::dataset), tables.resolver)
          .spec,
      split_from_params(tables.params.value("split", Json::object()), tables.place,
                        tables.resolver)};
  data.dataset.with_dislikes = specification.inputs.with_dislikes;
  data.dataset.with_times = specification.inputs.with_times;
  data.split.repeat = std::max(specification.replicate.repeat, 1U) - 1;
  data.split.fold = std::max(specification.replicate.fold, 1U) - 1;
  return data;
}

RunSpec model_of(const Specification& specification, const Registry& registry) {
  StoredTables tables(specification, registry);
  return without_sampler(tables, specification);
}

RunSpec run_of(const Specification& specification, const Registry& registry) {
  StoredTables tables(specification, registry);
  RunSpec run = without_sampler(tables, specification);
  if (!tables.params.at("sampler").empty())
    run.sampler = tables.plugin_table(Kind::sampler).configured();
  return run;
}

Inputs where_they_are_now(Inputs inputs, const std::filesystem::path& database) {
  const auto follow = [&](std::filesystem::path& path) {
    if (inputs.database_folder.empty()) return;
    const std::filesystem::path moved =
        (absolute(database).parent_path() /
         path.lexically_normal().lexically_relative(inputs.database_folder))
            .lexically_normal();
    std::error_code unreadable;
    if (exists(moved, unreadable) && !equivalent(moved, path, unreadable)) path = moved;
  };
  follow(inputs.experiment_file);
  std::ranges::for_each(inputs.plugin_folders, follow);
  const Registry no_plugins;
  const Resolver today(no_plugins, inputs.experiment_file.parent_path());
  const auto find_again = [&](const std::string& written, std::filesystem::path& path) {
    try {
      path = today.expanded(written, {std::make_shared<const std::string>()});
    } catch (const InputError&) {  // its variable is not set now, so the stored path stands
    }
  };
  for (auto& [written, path] : inputs.paths) find_again(written, path);
  for (auto& [written, file] : inputs.files) find_again(written, file.path);
  return inputs;
}

std::vector<std::filesystem::path> data_files(const DatasetSpec& dataset) {
  std::vector files = dataset.files;
  files.insert(files.end(), {dataset.path, dataset.train, dataset.validation, dataset.test});
  std::erase(files, "");
  return files;
}

std::string data_stamp(const DatasetSpec& dataset) {
  Digest digest;
  digest.add(fingerprint(dataset.reader, [](const Plugin& plugin) { return plugin.build.digest; }));
  for (const std::filesystem::path& path : data_files(dataset)) {
    struct stat file {};
    stat(path.c_str(), &file);
    // Unlike the time of modification, that of the last change cannot be set back.
    digest.add(path.native())
        .add_values(
            std::array<int64_t, 3>{file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec});
  }
  return digest.hex();
}

}  // namespace antipode::host
