#include "host/data/load.hpp"

#include "host/data/pairs.hpp"
#include "host/system/digest.hpp"
#include "host/system/input_error.hpp"

namespace antipode::host {
namespace {

constexpr uint32_t cold_item = UINT32_MAX;

// Cold pairs have no numbers, so the digest takes their ids.
HeldOut renumbered(const Lists& part, const Parts& parts, const std::vector<uint32_t>& item_numbers,
                   Digest& digest) {
  HeldOut held;
  Digest cold_pairs;
  for (size_t user = 0; user < part.size(); ++user) {
    const bool known = !parts.train[user].empty();
    uint32_t cold = 0;
    for (const uint32_t item : part[user]) {
      if (known && item_numbers[item] != cold_item) {
        held.items.values.push_back(item_numbers[item]);
      } else {
        ++cold;
        cold_pairs.add(parts.user_ids[user]).add(parts.item_ids[item]);
      }
    }
    if (known) {
      held.items.offsets.push_back(held.items.values.size());
      held.cold_items.push_back(cold);
    } else if (cold > 0) {
      ++held.cold_users;
      held.cold_user_pairs += cold;
    }
  }
  digest.add_values(held.items.offsets).add_values(held.items.values).add(cold_pairs.hex());
  return held;
}

Lists renumbered_dislikes(const Parts& parts, const std::vector<uint32_t>& item_numbers) {
  Lists dislikes;
  for (size_t user = 0; user < parts.train.size(); ++user) {
    if (parts.train[user].empty()) continue;
    for (const uint32_t item : parts.dislikes[user]) {
      if (item_numbers[item] != cold_item) dislikes.values.push_back(item_numbers[item]);
    }
    dislikes.offsets.push_back(dislikes.values.size());
  }
  return dislikes;
}

}  // namespace

Dataset make_dataset(const Parts& parts) {
  Dataset dataset;
  std::vector<uint32_t> item_numbers = item_degrees(parts.train, parts.item_ids.size());
  for (size_t item = 0; item < item_numbers.size(); ++item) {
    const bool known = item_numbers[item] > 0;
    item_numbers[item] = known ? static_cast<uint32_t>(dataset.item_ids.size()) : cold_item;
    if (known) dataset.item_ids.emplace_back(parts.item_ids[item]);
  }
  dataset.train.values.reserve(parts.train.values.size());
  for (size_t user = 0; user < parts.train.size(); ++user) {
    if (parts.train[user].empty()) continue;
    dataset.user_ids.emplace_back(parts.user_ids[user]);
    for (const uint32_t item : parts.train[user])
      dataset.train.values.push_back(item_numbers[item]);
    dataset.train.offsets.push_back(dataset.train.values.size());
  }
  dataset.train_by_item = transposed(dataset.train, dataset.item_ids.size());
  dataset.train_digest =
      Digest().add_values(dataset.train.offsets).add_values(dataset.train.values).hex();

  Digest digest;
  digest.add(dataset.train_digest);
  for (const std::string& id : dataset.user_ids) digest.add(id);
  for (const std::string& id : dataset.item_ids) digest.add(id);
  dataset.validation = renumbered(parts.validation, parts, item_numbers, digest);
  dataset.test = renumbered(parts.test, parts, item_numbers, digest);
  dataset.digest = digest.hex();
  dataset.protocol = parts.protocol;

  if (parts.dislikes.size() > 0) {
    dataset.dislikes = renumbered_dislikes(parts, item_numbers);
    dataset.dislikes_digest =
        Digest().add_values(dataset.dislikes.offsets).add_values(dataset.dislikes.values).hex();
  }
  if (!parts.train_times.empty()) {
    dataset.train_times = parts.train_times;
    dataset.times_digest = Digest().add_values(dataset.train_times).hex();
  }
  return dataset;
}

Dataset load_dataset(const DatasetSpec& spec, const SplitSpec& split, const Runtime& runtime) {
  const Parts parts = load_parts(spec, split, runtime);
  Dataset dataset = make_dataset(parts);
  if (spec.with_dislikes && dataset.dislikes.values.empty()) {
    throw InputError(
        parts.files.front().name +
        ": a sampler asks for dislikes, and the training data has none. Set `min_rating`, or keep "
        "that sampler off this data set with its `datasets`");
  }
  return dataset;
}

}  // namespace antipode::host
