#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>
#include <string>

#include "host/data/load.hpp"
#include "host/system/input_error.hpp"
#include "tests/support/places.hpp"
#include "tests/support/sandbox.hpp"

namespace antipode::host {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using Settings = std::map<std::string, Value>;

inline Value text(const char* value) { return {std::string(value)}; }

inline constexpr SplitSpec unsplit{.test = 0, .validation = 0};

inline std::string experiment_with(const std::string& dataset) {
  return "name = 'x'\nmodel.plugin = 'lightgcn'\nsampler.plugin = 'uniform'\n[[dataset]]\n" +
         dataset;
}

// "u:a u:b v:a", in the order of the numbers.
inline std::string spelled(const Parts& parts, const Lists& part) {
  std::string pairs;
  for (size_t user = 0; user < part.size(); ++user) {
    for (const uint32_t item : part[user]) {
      pairs.append(pairs.empty() ? "" : " ").append(parts.user_ids[user]).append(":");
      pairs.append(parts.item_ids[item]);
    }
  }
  return pairs;
}

// A table of `count` different items for each user. values(n) ends the row of a user's n-th item.
template <class Values>
std::string rated_rows(int users, int count, Values values) {
  std::string rows = "user,item,rating,time\n";
  for (int user = 0; user < users; ++user) {
    for (int n = 0; n < count; ++n) {
      rows += fmt::format("u{},{},{}\n", user, (user * 7 + n * 3) % 23, values(n));
    }
  }
  return rows;
}

// The message of the InputError that `body` throws.
template <class Body>
std::string refusal_of(Body body) {
  try {
    body();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

class Loading : public testing::Test {
 protected:
  Loading() {
    runtime.log = [this](std::string_view line) { log.append(line) += '\n'; };
  }

  DatasetSpec file(const std::string& content, const std::string& plugin = "table",
                   Settings settings = {}) const {
    DatasetSpec spec;
    spec.reader = test::configured(plugin, std::move(settings));
    spec.path = sandbox.write("in", content);
    return spec;
  }

  DatasetSpec given(const std::string& train, const std::string& test) const {
    DatasetSpec spec;
    spec.reader = test::configured("table");
    spec.train = sandbox.write("train", train);
    spec.test = sandbox.write("test", test);
    return spec;
  }

  Parts load(const DatasetSpec& spec, const SplitSpec& split = unsplit) const {
    return load_parts(spec, split, runtime);
  }
  std::string pairs(const DatasetSpec& spec) const {
    const Parts parts = load(spec);
    return spelled(parts, parts.train);
  }
  std::string digest(const DatasetSpec& spec, const SplitSpec& split = {}) const {
    return load_dataset(spec, split, runtime).digest;
  }
  std::string refusal(const DatasetSpec& spec, const SplitSpec& split = unsplit) const {
    return refusal_of([&] { load(spec, split); });
  }

  test::Sandbox sandbox;
  Runtime runtime{2};
  std::string log;
};

}  // namespace antipode::host
