#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "host/train/run.hpp"
#include "tests/fixtures/in_process.hpp"
#include "tests/support/places.hpp"

namespace antipode::test {

// A model whose scores and loss a test writes out, and which notes what it is trained on.
class ScriptedModel {
 public:
  struct Script {
    std::function<float(User, Item, uint64_t steps)> score = [](User, Item, uint64_t) { return 0; };
    double loss = 1;
    std::vector<std::vector<std::pair<User, Item>>> batches = {};
  };
  static Script& script() {
    static Script current;
    return current;
  }

  static About about() { return {"scripted", "For tests"}; }
  explicit ScriptedModel(const Setup& setup) : items_(setup.graph().items()) {}

  static double loss(const Batch& batch, const Negatives& /*negatives*/) {
    auto& seen = script().batches.emplace_back();
    for (size_t n = 0; n < batch.size(); ++n) seen.emplace_back(batch.users[n], batch.positives[n]);
    return script().loss;
  }
  void update() { ++steps_; }

  void score_all(std::span<const User> users, float* scores) const {
    for (const User user : users) {
      for (Item item = 0; item < items_; ++item) *scores++ = script().score(user, item, steps_);
    }
  }
  void score(int32_t /*layer*/, std::span<const User> users, std::span<const Item> items,
             MatrixMap scores) const {
    for (size_t n = 0; n < items.size(); ++n) {
      scores.data()[n] = script().score(users[n / scores.cols()], items[n], steps_);
    }
  }

  void save(Scope /*scope*/, const Writer& writer) const { writer.write(steps_); }
  void load(Scope /*scope*/, const Reader& reader) { steps_ = reader.read<uint64_t>(); }

 private:
  uint32_t items_;
  uint64_t steps_ = 0;
};

// One epoch, in which the items rank by number unless the test changes the script.
inline host::RunSpec scripted_run(const std::vector<const char*>& metrics = {"recall@1"}) {
  ScriptedModel::script() = {[](User, Item item, uint64_t) { return -static_cast<float>(item); }};
  host::RunSpec spec{own_model<ScriptedModel>(),
                     configured("uniform"),
                     {.epochs = 1},
                     {.metrics = {}, .every = 1, .select = host::Select::last}};
  for (const char* name : metrics) spec.eval.metrics.push_back(host::parse_metric(name).value());
  return spec;
}

inline host::Outcome finish(const host::RunSpec& spec, const host::Dataset& dataset) {
  const host::Runtime runtime(1);
  host::Run run(spec, dataset, runtime);
  while (!run.finished()) run.advance();
  return run.outcome();
}

// By "split metric".
inline std::map<std::string, double> by_name(const std::vector<host::Score>& scores) {
  std::map<std::string, double> values;
  for (const host::Score& score : scores) values[score.split + " " + score.metric] = score.value;
  return values;
}

}  // namespace antipode::test
