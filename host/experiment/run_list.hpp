#pragma once

#include <functional>
#include <string>
#include <vector>
#include "host/experiment/specification.hpp"

namespace antipode::host {

struct DataFacts {
  std::string digest;  // empty if the data set's plugin crashed
  uint64_t users = 0;
  uint64_t items = 0;
  uint64_t train_pairs = 0;
  uint64_t validation_pairs = 0;
  uint64_t test_pairs = 0;
  uint64_t validation_cold_users = 0;
  uint64_t validation_cold_pairs = 0;
  uint64_t cold_users = 0;
  uint64_t cold_pairs = 0;
  std::string protocol = {};
  std::string extras_digest = {};

  bool operator==(const DataFacts&) const = default;
};

struct ListedCell {
  std::string dataset;  // the labels
  std::string model;
  std::string sampler;
  std::string params;
  Replicate replicate;
  size_t data = 0;  // places in the RunList
  size_t inputs = 0;
  uint32_t epochs = 0;  // 0 for a model that does not train
  std::string identity;
  // Cells may share a mean only if they agree on these. The first covers the model's and the
  // sampler's plugins, files, dislikes and times, and the second all of the configuration's splits.
  std::string code_digest;
  std::string data_digest;
  double model_bytes = 0;  // that its model declares, beside what any run takes
};

// A plan whose data has been read, so that each cell's run is known. It is plain data, which needs
// neither the file nor a plugin.
struct RunList {
  std::string name;
  ExperimentSource source;
  std::string baseline;
  std::vector<std::string> metrics;
  double timeout = 0;
  std::vector<DataFacts> data;
  std::vector<Inputs> inputs;
  std::vector<ListedCell> cells;  // in the order of Plan::cells

  Specification specification(const ListedCell& cell) const {
    return {cell.params, cell.replicate, metrics, inputs[cell.inputs]};
  }
};

using DataReader = std::function<DataFacts(const std::string& label, const Specification&)>;

// Calls `read` once for each of the plan's data sets.
RunList list_runs(const Plan& plan, const std::vector<std::filesystem::path>& plugin_folders,
                  const std::filesystem::path& database, const DataReader& read);

// For each cell: "lastfm lightgcn RNS model.layers=2", without the replicate.
std::vector<std::string> configuration_names(const std::vector<ListedCell>& cells);
// "seed 3", with the split and the fold where the data has several.
std::string replicate_name(const Replicate& replicate);

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ExperimentSource, path, text, overrides)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DataFacts, digest, users, items, train_pairs, validation_pairs,
                                   test_pairs, validation_cold_users, validation_cold_pairs,
                                   cold_users, cold_pairs, protocol, extras_digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ListedCell, dataset, model, sampler, params, replicate, data,
                                   inputs, epochs, identity, code_digest, data_digest, model_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunList, name, source, baseline, metrics, timeout, data, inputs,
                                   cells)

}  // namespace antipode::host
