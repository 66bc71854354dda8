#include "host/inspect/out_of_date.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>
#include "host/experiment/identity.hpp"
#include "host/store/statement.hpp"
#include "host/store/stored_run.hpp"
#include "host/system/digest.hpp"
#include "host/system/input_error.hpp"
#include "host/system/threads.hpp"
#include "host/worker/datasets.hpp"
#include "host/worker/describing.hpp"

namespace antipode::host {
namespace {

// One of the finished runs that have the same inputs and data.
struct Sample {
  std::string inputs_key;
  std::string data_digest;
  std::string dataset;
  std::string identity;
  Specification specification;
};

class ChangeFinder {
 public:
  explicit ChangeFinder(const std::filesystem::path& database)
      : datasets_(console_, available_cores(), database, 0) {}

  std::set<std::string> changes(const Sample& sample) {
    const Inputs& inputs = sample.specification.inputs;
    const Registry& registry = registry_over(inputs.plugin_folders);
    std::set<std::string> found;
    if (inputs.results_version != results_version) found.insert("how Antipode trains or scores");
    for (const auto& [name, build] : inputs.plugins) {
      const Plugin* now = registry.find(name);
      if (now != nullptr && now->kind() != Kind::dataset && !now->build.computes_like(build)) {
        found.insert(fmt::format("{} '{}'", kind_name(now->kind()), now->name()));
      }
    }
    for (const auto& [written, file] : inputs.files) {
      if (has_changed(file)) found.insert(written);
    }
    if (found.empty() && inputs.from_first_release && !has_same_identity(sample, registry))
      found.insert("a script or an input file");
    if (data_has_changed(sample, registry))
      found.insert(fmt::format("data set '{}'", sample.dataset));
    return found;
  }

 private:
  const Registry& registry_over(const std::vector<std::filesystem::path>& folders) {
    if (!registries_.contains(folders))
      registries_.emplace(folders, describe_plugins(with_usual_folders(folders)));
    return registries_.at(folders);
  }

  bool has_changed(const FileValue& file) {
    if (!digests_.contains(file.path)) {
      digests_[file.path] = access(file.path.c_str(), R_OK) == 0 ? file_digest(file.path) : "";
    }
    return !digests_[file.path].empty() && digests_[file.path] != file.digest;
  }

  // The only trace that release 0.1.0 kept of a file's content.
  static bool has_same_identity(const Sample& sample, const Registry& registry) try {
    return first_release_identity(run_of(sample.specification, registry), sample.data_digest,
                                  first_release_run(sample.specification.inputs.binaries(),
                                                    sample.specification.params)) ==
           sample.identity;
  } catch (const InputError&) {
    return true;
  }

  // Nothing if its plugin or one of its files is missing.
  static std::optional<DatasetSpec> present_data(const Specification& specification,
                                                 const Registry& registry) try {
    DatasetSpec dataset = data_of(specification, registry).dataset;
    const auto is_readable = [](const std::filesystem::path& file) {
      return access(file.c_str(), R_OK) == 0;
    };
    if (!std::ranges::all_of(data_files(dataset), is_readable)) return std::nullopt;
    return dataset;
  } catch (const InputError&) {
    return std::nullopt;
  }

  bool data_has_changed(const Sample& sample, const Registry& registry) {
    Specification today = sample.specification;
    today.inputs.files.clear();
    const std::optional<DatasetSpec> dataset = present_data(today, registry);
    if (!dataset || data_stamp(*dataset) == today.inputs.data_stamp) return false;
    today.inputs.plugins = {{dataset->reader.plugin->full_name(), dataset->reader.plugin->build}};
    try {
      const DataFacts& facts = datasets_.load(sample.dataset, today).facts;
      return facts.digest != sample.data_digest ||
             facts.extras_digest != today.inputs.extras_digest;
    } catch (const InputError&) {
      return true;
    }
  }

  Console console_{Console::silent};
  Datasets datasets_;
  std::map<std::vector<std::filesystem::path>, Registry> registries_;
  std::map<std::filesystem::path, std::string> digests_;
};

}  // namespace

OutOfDate find_out_of_date(SQLite::Database& database, const std::filesystem::path& path,
                           const Variant& variant) {
  std::vector<Sample> samples;
  for_each_row(
      database, R"(
      SELECT inputs, r.data_digest, dataset, identity, params, repeat, fold, seed, content, min(position)
      FROM configuration c JOIN cell l ON l.configuration = c.id JOIN run r ON r.id = l.run
      JOIN inputs i ON i.key = l.inputs
      WHERE variant = ? AND current AND status = 'done' GROUP BY 1, 2)",
      [&](SQLite::Statement& row) {
        samples.push_back({text_at(row, 0),
                           text_at(row, 1),
                           text_at(row, 2),
                           text_at(row, 3),
                           {text_at(row, 4),
                            replicate_at(row, 5),
                            {},
                            where_they_are_now(parse_inputs(text_at(row, 8)), path)}});
      },
      variant.id);
  ChangeFinder finder(path);
  OutOfDate out_of_date;
  for (const Sample& sample : samples) {
    std::set<std::string> changes = finder.changes(sample);
    if (!changes.empty()) out_of_date[{sample.inputs_key, sample.data_digest}] = std::move(changes);
  }
  return out_of_date;
}

}  // namespace antipode::host
