#include "host/worker/datasets.hpp"

#include <fmt/core.h>
#include <fstream>
#include "host/data/load.hpp"
#include "host/process/child.hpp"
#include "host/process/serve.hpp"
#include "host/system/binary.hpp"
#include "host/system/input_error.hpp"
#include "host/worker/planned_inputs.hpp"
#include "host/worker/shared_progress.hpp"

namespace antipode::host {
namespace {

// Beyond these, a data set is read again when its runs come up.
constexpr uintmax_t most_kept_bytes = uintmax_t{256} << 20U;
constexpr size_t most_kept_files = 200;

// A timeout that suits a run may be too short for a download.
constexpr double least_reading_timeout = 3600;

DataFacts facts_of(const Dataset& dataset) {
  return {dataset.digest,
          dataset.user_ids.size(),
          dataset.item_ids.size(),
          dataset.train.values.size(),
          dataset.validation.pairs(),
          dataset.test.pairs(),
          dataset.validation.cold_users,
          dataset.validation.cold_pairs(),
          dataset.test.cold_users,
          dataset.test.cold_pairs(),
          dataset.protocol,
          dataset.extras_digest()};
}

// What decides a run's data.
std::string data_key(const Specification& specification) {
  const Json params = Json::parse(specification.params);
  return json_text({params.at("dataset"), params.at("split"), specification.replicate.repeat,
                    specification.replicate.fold, specification.inputs.experiment_file,
                    specification.inputs.paths, specification.inputs.with_dislikes,
                    specification.inputs.with_times});
}

}  // namespace

const Datasets::Loaded& Datasets::load(const std::string& label,
                                       const Specification& specification) {
  const std::string key = data_key(specification);
  if (const auto known = loaded_.find(key); known != loaded_.end()) return known->second;
  Loaded loaded = read(label, specification);
  const uintmax_t bytes = std::filesystem::file_size(loaded.file.path());
  if (kept_bytes_ + bytes <= most_kept_bytes && loaded_.size() < most_kept_files) {
    kept_bytes_ += bytes;
    return loaded_[key] = std::move(loaded);
  }
  const Loaded& entry = loaded_[key] = {loaded.facts, loaded.failure, loaded.log, {}};
  read_again_ = {&entry, std::move(loaded)};
  return entry;
}

const Datasets::Loaded& Datasets::open(const std::string& label,
                                       const Specification& specification) {
  const Loaded& entry = load(label, specification);
  if (entry.file || !entry.failure.empty()) return entry;
  if (read_again_.first != &entry) {
    read_again_ = {};
    Loaded again = read(label, specification);
    if (again.facts != entry.facts) {
      throw InputError(
          fmt::format("data set '{}' has changed since this command began: repeat it", label));
    }
    read_again_ = {&entry, std::move(again)};
  }
  return read_again_.second;
}

Datasets::Loaded Datasets::read(const std::string& label, const Specification& specification) {
  Loaded loaded{{}, "", "", memory_file()};
  const FileDescriptor page = memory_file();
  const auto progress = SharedProgress::in(page);
  progress->threads = threads_;
  ChildLog log(console_, label);
  const ChildEnd end =
      Child(Program::antipode, reading_task, json_text({specification, database_}),
            {page.number(), loaded.file.number()})
          .wait(timeout_ > 0 ? std::max(timeout_, least_reading_timeout) : 0,
                [&](std::string_view output) {
                  log.add(output);
                  if (console_.status_due())
                    console_.status(fmt::format("reading {} {}", label, progress->activity()));
                });
  loaded.log = log.finish();
  console_.clear_status();
  if (end.how == ChildEnd::How::refused_input) throw InputError(end.text);
  if (end.how == ChildEnd::How::answered) {
    loaded.facts = Json::parse(end.text);
  } else {
    // The plugins are in the order of their names, which start with their kinds.
    const std::string& reader = specification.inputs.plugins.begin()->first;
    loaded.failure = fmt::format("reading the data with plugin '{}': {}",
                                 reader.substr(reader.find('/') + 1), end.text);
  }
  return loaded;
}

std::string serve_reading(std::string_view request) {
  auto [specification, database] =
      Json::parse(request).get<std::pair<Specification, std::filesystem::path>>();
  const auto progress = SharedProgress::in(given_file(0));
  const FileDescriptor file = given_file(1);
  Runtime runtime(progress->threads);
  progress->follow(runtime);
  const Registry registry =
      load_planned_inputs(specification.inputs, InputCopies(database), {Kind::dataset});
  const PlannedData data = data_of(specification, registry);
  const Dataset dataset = load_dataset(data.dataset, data.split, runtime);
  std::ofstream stream(file.path(), std::ios::binary);
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  write_binary(stream, dataset);
  stream.close();
  return json_text(facts_of(dataset));
}

}  // namespace antipode::host
