#include "host/experiment/datasets.hpp"

#include <fmt/format.h>

#include "host/data/presets.hpp"
#include "host/experiment/checked_value.hpp"
#include "host/experiment/key.hpp"
#include "host/experiment/value_json.hpp"

namespace antipode::host {
namespace {

void check_file_keys(const Entry& table) {
  const auto has = [&](const char* key) { return table.find(key) != nullptr; };
  const char* forms = "give either 'path', or 'train' and 'test' with perhaps 'validation'";
  if (has("path")) {
    for (const char* key : {"train", "validation", "test"}) {
      if (has(key)) table.place_of(key).refuse(fmt::format("'{}' beside 'path': {}", key, forms));
    }
  } else if (!has("train") || !has("test")) {
    table.place.refuse(fmt::format("this dataset lacks a file: {}", forms));
  } else if (has("member")) {
    table.place_of("member").refuse("'member' names a file inside 'path', which is not given");
  }
}

// Moves the keys that name files from the combination to the spec and its fields.
void take_files(const Entry& table, Combination& combination, const Resolver& resolver,
                DatasetSpec& spec, Json& fields) {
  check_file_keys(table);
  for (const auto& [key, path] : {std::pair{"path", &spec.path},
                                  {"train", &spec.train},
                                  {"validation", &spec.validation},
                                  {"test", &spec.test}}) {
    if (const auto written = combination.take<std::string>(key)) {
      *path = resolver.file(*written, table.place_of(key));
      fields[key] = shown_path(*written);
    }
  }
  spec.member = combination.take<std::string>("member").value_or("");
  if (!spec.member.empty()) fields["member"] = spec.member;
}

}  // namespace

std::vector<antipode_parameter> dataset_keys(bool names_files) {
  std::vector keys{Parameter::real("min_rating", 0, "").abi(), whole_number("core", 0).abi()};
  if (!names_files) return keys;
  for (const char* name : {"path", "train", "validation", "test", "member"}) {
    keys.push_back(Parameter::text(name, "", "").abi());
  }
  return keys;
}

ResolvedDataset resolve_dataset(const Entry& table, Combination combination,
                                const Resolver& resolver) {
  const auto min_rating = combination.take<double>("min_rating");
  const auto core = combination.take<int64_t>("core");
  DatasetSpec spec;
  Json fields;
  if (const Entry* preset = table.find("preset")) {
    const std::vector<std::string> names = preset_names();
    spec = preset_spec(names[checked_choice(*preset, names, "preset")], resolver.registry());
    fields["preset"] = spec.preset;
  } else {
    if (combination.plugin->can(ANTIPODE_PARSE)) {
      take_files(table, combination, resolver, spec, fields);
    }
    spec.reader = combination.configured();
    fields.update(json_of(spec.reader));
  }
  if (min_rating) spec.min_rating = min_rating;
  if (core) spec.core = static_cast<uint32_t>(*core);
  if (spec.min_rating) fields["min_rating"] = *spec.min_rating;
  // Every graph is its own 1-core.
  if (spec.core > 1) fields["core"] = spec.core;
  return {spec, fields};
}

}  // namespace antipode::host
