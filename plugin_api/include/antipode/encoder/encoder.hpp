#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "antipode/encoder/propagation.hpp"
#include "antipode/export.hpp"

namespace antipode::encoder {

// The weights, the embeddings that they give, and the optimiser. It shares the kernels' work among
// threads. Between calls, all layers but the last are up to date.
class Encoder {
 public:
  Encoder(const Setup& setup, const Propagation& propagation);

  const Tensors& tensors() const { return tensors_; }
  const SlabKernels& kernels() const { return *kernels_; }

  // Makes the layers those of this view.
  void show(uint32_t view);

  // Each user's final embedding times one layer of its `width` items.
  struct Dots {
    int32_t layer;
    std::span<const Row> users;
    const Row* items;
    size_t width;
    float* out;
  };

  // The kernels may read these rows after the next finish_wanted(), until the weights change.
  void want(std::span<const Row> rows) {
    if (!all_finished_) wanted_.insert(rows);
  }
  void want_layer(int32_t layer);
  // Then takes these products of wanted rows, each slab's part on the thread that holds the slab.
  void finish_wanted(std::span<const Dots> products = {});
  // The same, and returns by row one over the length of these rows' final embeddings.
  const float* finish_with_lengths(std::vector<Dots> products,
                                   std::initializer_list<std::span<const Row>> rows);

  // The sum of factors[n] |weights of rows[n]|².
  double square_sum(std::span<const Row> rows, const float* factors) const;

  // The backward pass, Adam's step and the forward pass of the first view. It clears the gradient.
  void descend(StepGradient& gradient);

  void save(Scope scope, const Writer& writer) const;
  void load(Scope scope, const Reader& reader);

 private:
  using Stage = std::function<void(size_t slab, size_t part)>;
  // A product with the graph, which reads what the one before it wrote.
  using Product = std::function<void(size_t slab, RowRange rows)>;

  void run(const std::vector<Stage>& stages) const;
  std::vector<Stage> finishing_stages();
  void run_then_propagate(Stage first, std::vector<Product> products, bool finish_all);
  void prepare_view(uint32_t view);
  void propagate_new_weights();
  bool is_most_of_the_work(std::span<const Row> rows) const;
  std::vector<const SlabMatrix*> state(Scope scope) const;
  float& entry(const SlabMatrix& matrix, Node node, size_t column) const;

  Host host_;
  std::shared_ptr<Hook> hook_;
  uint32_t first_view_;
  uint32_t view_ = 0;
  Tensors tensors_;
  std::unique_ptr<const SlabKernels> kernels_;
  std::vector<RowRange> parts_;  // of each slab
  RowSet wanted_;
  std::vector<Row> unfinished_;
  bool all_finished_ = false;
  bool keeps_last_layer_ = false;
  std::vector<float> partial_dots_;
  std::vector<float> inverse_lengths_;
  uint64_t steps_ = 0;
};

}  // namespace antipode::encoder
