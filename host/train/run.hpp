#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/data/dataset.hpp"
#include "host/plugins/runtime.hpp"
#include "host/train/outcome.hpp"
#include "host/train/spec.hpp"

namespace antipode::host {

// The training loop, a step at a time. Any exception but Cancelled fails the run, with what() as
// the reason; after one, the run can neither go on nor be saved. The arguments outlive the run.
class Run {
 public:
  // Creates the plugins, which prepare themselves.
  Run(const RunSpec& spec, const Dataset& dataset, const Runtime& runtime);
  ~Run();

  bool finished() const;
  // One training step, and the evaluation that is due after it.
  void advance();

  uint64_t steps_per_epoch() const;
  const Outcome& outcome() const;
  // The model's weights at the chosen epoch, for TrainedModel. Empty if it has no state.
  const std::string& chosen_weights() const;

  // All that a new Run of the same identity needs to go on from here, bit for bit. The caller
  // guards the bytes against damage, and against another instruction set.
  void checkpoint(std::string& append_to) const;
  void resume(std::string_view checkpoint);

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace antipode::host
