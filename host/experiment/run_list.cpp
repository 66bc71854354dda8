#include "host/experiment/run_list.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include "host/experiment/identity.hpp"
#include "host/experiment/params.hpp"
#include "host/system/digest.hpp"

namespace antipode::host {
namespace {

std::string code_digest_of(const Dependencies& used) {
  Digest digest;
  digest.add(std::to_string(results_version));
  for (const Plugin* plugin : used.plugins) digest.add(plugin->code_digest());
  for (const FileValue* file : used.files) digest.add(file->digest);
  return digest.hex();
}

void add_inputs(const Dependencies& used, Inputs& inputs) {
  for (const Plugin* plugin : used.plugins) inputs.plugins[plugin->full_name()] = plugin->build;
  for (const FileValue* file : used.files) inputs.files[file->written] = *file;
}

class RunLister {
 public:
  RunLister(const Plan& plan, const std::vector<std::filesystem::path>& plugin_folders,
            const std::filesystem::path& database, const DataReader& read)
      : plan_(plan), read_(read) {
    list = {plan.name, plan.source, plan.baseline, {}, plan.timeout, {}, {}, {}};
    for (const Metric& metric : plan.cells.at(0).run.eval.metrics)
      list.metrics.push_back(metric.name());
    shared_.experiment_file = plan.source.path;
    shared_.database_folder = absolute(database).lexically_normal().parent_path();
    shared_.plugin_folders = plugin_folders;
    shared_.paths = plan.variable_paths;
  }

  void add(const Cell& cell) {
    const PlannedData& data = plan_.data[cell.data];
    const Replicate replicate = replicate_of(data.split, cell.run.seed);
    const DataKey key{cell.data, cell.run.sampler_can(ANTIPODE_WITH_DISLIKES),
                      cell.run.sampler_can(ANTIPODE_WITH_TIMES)};
    if (!data_.contains(key)) read_data(cell, replicate, key);
    const auto& [place, data_inputs] = data_.at(key);

    Dependencies used;
    used.add(cell.run.model);
    if (cell.run.sampler) used.add(*cell.run.sampler);
    std::vector<std::string> files(used.files.size());
    std::ranges::transform(used.files, files.begin(), &FileValue::written);
    const auto [known, is_new] = code_.try_emplace({place, used.plugins, files});
    if (is_new) {
      known->second = {list.inputs.size(), code_digest_of(used)};
      add_inputs(used, list.inputs.emplace_back(data_inputs));
    }
    const auto& [inputs, code_digest] = known->second;
    const DataFacts& facts = list.data[place];
    list.cells.push_back({data.label, cell.model_label, cell.sampler_label, cell.params, replicate,
                          place, inputs, cell.run.trains() ? cell.run.train.epochs : 0,
                          run_identity(cell.run, facts.digest + facts.extras_digest), code_digest,
                          facts.digest,
                          cell.run.model.plugin->abi->gram_entry_bytes *
                              std::pow(std::min(facts.users, facts.items), 2)});
  }

  // A configuration's cells on several splits share a mean, so each gets the digests of all.
  void pool_splits() {
    std::map<std::array<std::string_view, 4>, std::vector<ListedCell*>> configurations;
    for (ListedCell& cell : list.cells) {
      const bool is_plain = cell.replicate.repeat + cell.replicate.fold == 0 &&
                            list.data[cell.data].extras_digest.empty();
      if (!is_plain)
        configurations[{cell.dataset, cell.model, cell.sampler, cell.params}].push_back(&cell);
    }
    for (const auto& [key, cells] : configurations) {
      std::set<size_t> splits;
      for (const ListedCell* cell : cells) splits.insert(cell->data);
      Digest data;
      Digest code;
      code.add(cells.front()->code_digest);
      for (const size_t split : splits) {
        data.add(list.data[split].digest);
        code.add(list.data[split].extras_digest);
      }
      for (ListedCell* cell : cells) {
        if (splits.size() > 1) cell->data_digest = data.hex();
        if (!list.data[cell->data].extras_digest.empty()) cell->code_digest = code.hex();
      }
    }
  }

  RunList list;

 private:
  struct DataKey {
    size_t data;  // as in Cell
    bool with_dislikes;
    bool with_times;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted comparison.
    auto operator<=>(const DataKey&) const = default;
  };

  void read_data(const Cell& cell, const Replicate& replicate, const DataKey& key) {
    const PlannedData& data = plan_.data[cell.data];
    Dependencies used;
    used.add(data.dataset.reader);
    Inputs inputs = shared_;
    add_inputs(used, inputs);
    inputs.with_dislikes = key.with_dislikes;
    inputs.with_times = key.with_times;
    list.data.push_back(read_(data.label, {cell.params, replicate, {}, inputs}));
    inputs.data_stamp = data_stamp(data.dataset);  // only now has a preset its files
    inputs.extras_digest = list.data.back().extras_digest;
    data_[key] = {list.data.size() - 1, std::move(inputs)};
  }

  const Plan& plan_;
  const DataReader& read_;
  Inputs shared_;
  std::map<DataKey, std::pair<size_t, Inputs>> data_;  // with its place in the list
  // By the data, plugins and files: the place of their Inputs, and their code digest.
  std::map<std::tuple<size_t, std::vector<const Plugin*>, std::vector<std::string>>,
           std::pair<size_t, std::string>>
      code_;
};

}  // namespace

RunList list_runs(const Plan& plan, const std::vector<std::filesystem::path>& plugin_folders,
                  const std::filesystem::path& database, const DataReader& read) {
  RunLister lister(plan, plugin_folders, database, read);
  for (const Cell& cell : plan.cells) lister.add(cell);
  lister.pool_splits();
  return std::move(lister.list);
}

std::vector<std::string> configuration_names(const std::vector<ListedCell>& cells) {
  std::vector<LabelledParams> labelled;
  labelled.reserve(cells.size());
  for (const ListedCell& cell : cells) {
    labelled.push_back(
        {fmt::format("{} {} {}", cell.dataset, cell.model, cell.sampler), cell.params});
  }
  return distinct_names(labelled);
}

std::string replicate_name(const Replicate& replicate) {
  std::string name;
  if (replicate.repeat > 0) name += fmt::format("split {} ", replicate.repeat);
  if (replicate.fold > 0) name += fmt::format("fold {} ", replicate.fold);
  return name + fmt::format("seed {}", replicate.seed);
}

}  // namespace antipode::host
