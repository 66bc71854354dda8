#include "host/schedule/data_shelf.hpp"

#include <fmt/core.h>
#include <malloc.h>

#include "host/data/load.hpp"
#include "host/schedule/board.hpp"
#include "host/schedule/child.hpp"
#include "host/schedule/packing.hpp"
#include "host/schedule/signals.hpp"
#include "host/store/stored_json.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

// Beyond this, a data set is read again when its runs come up.
constexpr size_t shelf_bytes = size_t{256} << 20U;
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
          dataset.test.cold_pairs()};
}

}  // namespace

const DataShelf::Entry& DataShelf::entry(const Plan& plan, const Cell& cell) {
  const PlannedData& data = plan.data[cell.data];
  const std::string key = data.dataset.reader.plugin->digest + data_settings(cell.params) +
                          plan.source.path.parent_path().string();
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
  Entry entry{data, plan.timeout};
  read(entry);
  if (entry.failure.empty()) {
    unpacked_ = unpack_dataset(entry.packed);
    entry.facts = facts_of(unpacked_);
  }
  if (kept_bytes_ + entry.packed.size() > shelf_bytes) std::string().swap(entry.packed);
  kept_bytes_ += entry.packed.size();
  const Entry& added = entries_.emplace(key, std::move(entry)).first->second;
  if (added.failure.empty()) unpacked_entry_ = &added;
  return added;
}

const Dataset& DataShelf::dataset(const Entry& entry) {
  if (unpacked_entry_ == &entry) return unpacked_;
  unpacked_entry_ = nullptr;
  unpacked_ = {};
  if (entry.packed.empty()) {
    Entry again{entry.data, entry.timeout};
    read(again);
    if (again.failure.empty()) unpacked_ = unpack_dataset(again.packed);
  } else {
    unpacked_ = unpack_dataset(entry.packed);
  }
  if (unpacked_.digest != entry.facts.digest) {
    throw InputError(fmt::format("data set '{}' has changed since this command began: repeat it",
                                 entry.data.label));
  }
  // A worker that reused this process's freed pages would seem to need less memory than it does.
  malloc_trim(0);
  unpacked_entry_ = &entry;
  return unpacked_;
}

void DataShelf::read(Entry& entry) {
  const auto board = Board::create(threads_);
  Child child([&] {
    Runtime runtime(threads_);
    board->follow(runtime);
    return pack(load_dataset(entry.data.dataset, entry.data.split, runtime));
  });
  ChildLog log(console_, entry.data.label);
  std::optional<ChildEnd> end;
  while (!end) {
    await_event({child.output_file()}, 100);
    if (stop_requests() > 0) throw Stopped();
    child.enforce(entry.timeout > 0 ? std::max(entry.timeout, least_reading_timeout) : 0);
    end = child.reap();
    log.add(child.read_output());
    if (console_.status_due()) {
      console_.status(fmt::format("reading {} {}", entry.data.label, board->activity()));
    }
  }
  entry.log = log.finish();
  console_.clear_status();
  if (end->how == ChildEnd::How::refused_input) throw InputError(end->text);
  if (end->how == ChildEnd::How::answered) {
    entry.packed = std::move(end->text);
  } else {
    entry.failure = fmt::format("reading the data with plugin '{}': {}",
                                entry.data.dataset.reader.plugin->name(), end->text);
  }
}

Matrix make_matrix(Plan plan, std::vector<std::string> plugin_folders, DataShelf& shelf) {
  Matrix matrix{std::move(plan), std::move(plugin_folders), {}, {}};
  for (const Cell& cell : matrix.plan.cells) {
    auto facts = matrix.data.find(cell.data);
    if (facts == matrix.data.end()) {
      facts = matrix.data.emplace(cell.data, shelf.entry(matrix.plan, cell).facts).first;
    }
    matrix.identities.push_back(run_identity(cell, facts->second.digest));
  }
  return matrix;
}

}  // namespace antipode::host
