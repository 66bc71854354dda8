#include "host/inspect/restored_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <span>

#include <numeric>
#include "host/artifacts/run_files.hpp"
#include "host/data/load.hpp"
#include "host/store/stored_run.hpp"
#include "host/system/files.hpp"
#include "host/system/input_error.hpp"
#include "host/text/row_printer.hpp"
#include "host/worker/describing.hpp"
#include "host/worker/planned_inputs.hpp"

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

// The installed plugin if it computes the same, or else the run's own copy, or else whatever is
// installed under that name: a model's weights open by their format.
Registry plugins_for(const Inputs& inputs, const InputCopies& copies,
                     std::vector<std::filesystem::path> folders) {
  folders.insert(folders.end(), inputs.plugin_folders.begin(), inputs.plugin_folders.end());
  const Registry installed = describe_plugins(with_usual_folders(std::move(folders)));
  Registry registry;
  for (const auto& [name, build] : inputs.plugins) {
    if (name.starts_with(kind_name(Kind::sampler))) continue;
    const Plugin* now = installed.find(name);
    if ((now == nullptr || !now->build.computes_like(build)) && exists(copies.path(build))) {
      registry.add(load_plugin(build, copies.path(build)));
    } else if (now != nullptr) {
      registry.add(load_plugin(now->build.path));
    } else {
      throw InputError(
          fmt::format("the run needs the plugin {}: give its folder with --plugins", name));
    }
  }
  // Release 0.1.0's models had their losses built in.
  for (const Plugin& plugin : installed.plugins()) {
    if (inputs.from_first_release && plugin.kind() == Kind::loss)
      registry.add(load_plugin(plugin.build.path));
  }
  return registry;
}

// From the files that the run read or, if those have gone, from where a new call would find them.
PlannedData stored_data(Specification specification, const Registry& registry,
                        const std::filesystem::path& database) {
  try {
    return data_of(specification, registry);
  } catch (const InputError&) {
    specification.inputs = where_they_are_now(specification.inputs, database);
  }
  try {
    return data_of(specification, registry);
  } catch (const InputError& error) {
    throw InputError(fmt::format(
        "{}. If the data has moved, `antipode run` on its experiment file records the new place",
        error.what()));
  }
}

}  // namespace

RestoredRun::RestoredRun(const std::filesystem::path& database, const std::string& id,
                         std::vector<std::filesystem::path> plugin_folders, uint32_t threads)
    : runtime_(threads) {
  SQLite::Database connection = open_for_reading(database);
  StoredRun run = explaining_faults(database, [&] { return find_run(connection, id); });
  if (run.state.status != Status::done) {
    throw InputError(
        fmt::format("run {} is not done, but {}", run.identity, name_of(run.state.status)));
  }
  const RunFiles files = RunFiles::weights(database);
  const std::optional<std::string> weights = files.load(run.identity);
  if (!weights) {
    throw InputError(
        fmt::format("the run's weights, {}, are missing or damaged: run its experiment with "
                    "another --db to make them again",
                    files.path(run.identity).string()));
  }

  Inputs& inputs = run.specification.inputs;
  const InputCopies copies(database);
  std::ranges::copy(where_they_are_now(inputs, database).plugin_folders,
                    std::back_inserter(plugin_folders));
  registry_ = plugins_for(inputs, copies, std::move(plugin_folders));
  use_file_copies(inputs, copies);

  PlannedData data = stored_data(run.specification, registry_, database);
  if (inputs.from_first_release) data.split.rules = 1;
  data.dataset.with_dislikes = data.dataset.with_times = false;
  dataset_ = load_dataset(data.dataset, data.split, runtime_);
  if (dataset_.digest != run.data_digest) {
    throw InputError(fmt::format(
        "data set '{}' has changed since run {}: restore it, or run the experiment again",
        run.dataset, run.identity));
  }

  spec_ = model_of(run.specification, registry_);
  model_.emplace(spec_, dataset_, runtime_, *weights);
  const Plugin& plugin = *spec_.model.plugin;
  const bool is_certain = !inputs.from_first_release &&
                          plugin.build.computes_like(inputs.plugins.at(plugin.full_name()));
  if (!is_certain && !model_->reproduces(run.state.scores)) {
    throw InputError(
        fmt::format("model '{}', or a file that it reads, has changed since run {}, and no longer "
                    "gives that run's scores: "
                    "give a folder with the old plugin with --plugins, restore the file, or run "
                    "the experiment again",
                    plugin.name(), run.identity));
  }
}

void RestoredRun::print_recommendations(const std::string& user_id, uint32_t count,
                                        const std::string& format) const {
  const auto list = model_->recommend(find_user(dataset_, user_id), count);
  RowPrinter printer(format, {"rank", "item", "score"});
  int64_t rank = 0;
  for (const auto [item, score] : list)
    printer.add({++rank, dataset_.item_ids[item], double{score}});
  printer.finish();
}

void RestoredRun::print_all_recommendations(uint32_t count, const std::string& format) const {
  const size_t users = dataset_.user_ids.size();
  const size_t wave = std::clamp<size_t>(
      (size_t{1} << 20U) / std::min<size_t>(count, dataset_.item_ids.size()), 1, 16384);
  RowPrinter printer(format, {"user", "rank", "item", "score"});
  for (size_t first = 0; first < users; first += wave) {
    std::vector<User> some(std::min(wave, users - first));
    std::iota(some.begin(), some.end(), first);
    for (auto user = some.begin(); const Ranking& list : model_->recommend(some, count)) {
      const std::string& id = dataset_.user_ids[*user++];
      for (int64_t rank = 0; const auto [item, score] : list)
        printer.add({id, ++rank, dataset_.item_ids[item], double{score}});
    }
  }
  printer.finish();
}

void RestoredRun::export_embeddings(const std::filesystem::path& folder) const {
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
