#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "antipode/export.hpp"
#include "plugins/models/gcn/slab_kernels.hpp"
#include "plugins/models/gcn/slot_edges.hpp"

namespace antipode::gcn {

// The weights, the embeddings that they give, and the optimiser. It shares the kernels' work among
// threads. Between calls, all layers but the last are up to date.
class Encoder {
 public:
  Encoder(const Setup& setup, const Settings& settings);

  const Tensors& tensors() const { return tensors_; }
  const SlabKernels& kernels() const { return *kernels_; }

  // The kernels may read these rows after the next finish_wanted(), until the weights change.
  void want(std::span<const Row> rows) { wanted_.insert(rows); }
  void finish_wanted();

  // The backward pass, Adam's step and the next forward pass. It clears the gradient.
  void descend(StepGradient& gradient);

  void save(Scope scope, const Writer& writer) const;
  void load(Scope scope, const Reader& reader);

 private:
  using Stage = std::function<void(size_t slab, RowRange rows)>;

  void run(const std::vector<Stage>& stages) const;
  void run_then_propagate(std::vector<Stage> stages);
  std::vector<const SlabMatrix*> state(Scope scope) const;
  float& entry(const SlabMatrix& matrix, Node node, size_t column) const;

  Host host_;
  Tensors tensors_;
  std::unique_ptr<const SlabKernels> kernels_;
  std::vector<RowRange> parts_;  // of each slab
  SlotEdges slot_edges_;
  RowSet wanted_;
  std::vector<Row> unfinished_;
  uint64_t steps_ = 0;
};

}  // namespace antipode::gcn
