#include "host/inspect/finished_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

#include "host/data/load.hpp"
#include "host/schedule/campaign.hpp"
#include "host/store/run_files.hpp"
#include "host/system/input_error.hpp"
#include "host/text/row_printer.hpp"

namespace antipode::host {
namespace {

// Version 1.0 of NumPy's format: the header is padded so that the data starts at a multiple of 64.
std::string npy_bytes(std::span<const float> values, size_t rows) {
  static_assert(std::endian::native == std::endian::little);
  const std::string header = fmt::format(
      "{:<117}\n", fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                               rows, values.size() / rows));
  std::string bytes = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, static_cast<char>(header.size()), 0};
  return bytes.append(header).append(reinterpret_cast<const char*>(values.data()),
                                     values.size_bytes());
}

std::string id_lines(const std::vector<std::string>& ids) {
  std::string lines;
  for (const std::string& id : ids) {
    for (const char letter : id) {
      lines += letter == '\n' ? "\\n" : letter == '\r' ? "\\r" : std::string(1, letter);
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace

FinishedRun::FinishedRun(const std::filesystem::path& database, const std::string& id,
                         std::vector<std::string> plugin_folders, uint32_t threads)
    : runtime_(threads) {
  SQLite::Database connection = open_for_reading(database);
  const StoredRun run = explaining_faults(database, [&] { return find_run(connection, id); });
  if (run.status != "done") {
    throw InputError(fmt::format("run {} is not done, but {}", run.identity, run.status));
  }
  const RunFiles files = RunFiles::weights(database);
  const std::optional<std::string> weights = files.load(run.identity);
  if (!weights) {
    throw InputError(
        fmt::format("the run's weights, {}, are missing or damaged: run its experiment with "
                    "another --db to make them again",
                    files.path(run.identity).string()));
  }

  plugin_folders.insert(plugin_folders.end(), run.origin.plugin_folders.begin(),
                        run.origin.plugin_folders.end());
  const Plan plan = make_plan(run.origin.source, registry_.emplace(registry_over(plugin_folders)));
  // Not by its identity, since the weights still hold when only the sampler has been rebuilt.
  const auto cell = std::ranges::find_if(
      plan.cells, [&](const Cell& each) { return run.params.contains(each.params); });
  if (cell == plan.cells.end() ||
      run.plugins.find(cell->run.model.plugin->digest) == std::string::npos) {
    throw InputError(
        fmt::format("the plugins of run {} have changed since: give a folder with the "
                    "old ones with --plugins, or run its experiment again",
                    run.identity));
  }
  dataset_ = load_dataset(plan.data[cell->data].dataset, plan.data[cell->data].split, runtime_);
  if (dataset_.digest != run.data_digest) {
    throw InputError(
        fmt::format("data set '{}' has changed since run {}: restore it, or run the "
                    "experiment again",
                    plan.data[cell->data].label, run.identity));
  }
  spec_ = cell->run;
  spec_.seed = run.seed;
  model_.emplace(spec_, dataset_, runtime_, *weights);
}

void FinishedRun::print_recommendations(const std::string& user_id, uint32_t count,
                                        const std::string& format) const {
  const auto list = model_->recommend(find_user(dataset_, user_id), count);
  RowPrinter printer(format, {"rank", "item", "score"});
  int64_t rank = 0;
  for (const auto [item, score] : list)
    printer.add({++rank, dataset_.item_ids[item], double{score}});
  printer.finish();
}

void FinishedRun::export_embeddings(const std::filesystem::path& folder) const {
  const std::vector<float> embeddings = model_->embeddings();
  const size_t width = embeddings.size() / (dataset_.user_ids.size() + dataset_.item_ids.size());
  std::span<const float> rest = embeddings;
  const auto write = [&](const std::string& side, const std::vector<std::string>& ids) {
    write_file_atomically(folder / (side + "_embeddings.npy"),
                          npy_bytes(rest.first(ids.size() * width), ids.size()));
    write_file_atomically(folder / (side + "_ids.txt"), id_lines(ids));
    rest = rest.subspan(ids.size() * width);
  };
  try {
    create_directories(folder);
    write("user", dataset_.user_ids);
    write("item", dataset_.item_ids);
  } catch (const std::system_error& error) {
    throw InputError(
        fmt::format("cannot write into {}: {}", folder.string(), error.code().message()));
  }
}

}  // namespace antipode::host
