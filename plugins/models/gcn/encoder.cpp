#include "plugins/models/gcn/encoder.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "antipode/kernels/instruction_set.hpp"

namespace antipode::gcn {

Encoder::Encoder(const Setup& setup, const Settings& settings)
    : host_(setup.host()),
      tensors_(setup.graph(), settings),
      kernels_(make_slab_kernels(tensors_)),
      // The fewest parts that give each thread the same number of them.
      parts_(tensors_.graph.partition(host_.threads() / std::gcd(host_.threads(), tensors_.slabs))),
      slot_edges_(tensors_.graph, host_),
      wanted_(tensors_.graph.rows()) {
  const Stream stream = host_.stream("weights");
  host_.parallel_ranges(tensors_.graph.rows(), 1024, [&](size_t begin, size_t end) {
    for (auto node = static_cast<Node>(begin); node < end; ++node) {
      Random random = stream.at(node);
      const float root = tensors_.graph.root_degrees()[tensors_.graph.row_of(node)];
      for (size_t column = 0; column < settings.dim; ++column) {
        entry(tensors_.weights, node, column) =
            static_cast<float>(random.normal() * settings.init_std / root);
      }
    }
  });
  run_then_propagate({});
}

float& Encoder::entry(const SlabMatrix& matrix, Node node, size_t column) const {
  const size_t width = tensors_.slab_columns;
  return matrix.row(column / width, tensors_.graph.row_of(node))[column % width];
}

void Encoder::run(const std::vector<Stage>& stages) const {
  // A thread with whole slabs waits for no other between the stages.
  const size_t together = parts_.size() == 1 ? stages.size() : 1;
  for (size_t first = 0; first < stages.size(); first += together) {
    host_.parallel_for(tensors_.slabs * parts_.size(), [&](size_t task) {
      const kernels::FlushDenormals flush;
      for (const Stage& stage : std::span(stages).subspan(first, together)) {
        stage(task / parts_.size(), parts_[task % parts_.size()]);
      }
    });
  }
}

void Encoder::run_then_propagate(std::vector<Stage> stages) {
  for (uint32_t layer = 0; layer < tensors_.settings.layers; ++layer) {
    if (layer == 0 && !tensors_.settings.mixed) continue;  // it is the weights themselves
    stages.emplace_back(
        [this, layer](size_t slab, RowRange rows) { kernels_->propagate(slab, layer, rows); });
  }
  run(stages);
  wanted_.clear();
}

void Encoder::finish_wanted() {
  wanted_.take_new(unfinished_);
  if (unfinished_.empty()) return;
  run({[&](size_t slab, RowRange rows) {
    const RowRange places = places_within(unfinished_, rows);
    kernels_->finish(slab, std::span(unfinished_).subspan(places.begin, places.size()));
  }});
}

void Encoder::descend(StepGradient& gradient) {
  gradient.assign_slots();
  want(gradient.slot_rows);
  finish_wanted();
  const uint32_t last = tensors_.settings.layers;
  if (last > 0) slot_edges_.select(gradient.slot_of);
  const auto edges_into = [&](uint32_t layer) {
    if (layer == last) return tensors_.graph.without_edges();
    return layer + 1 == last ? slot_edges_.sparse() : tensors_.graph.sparse();
  };
  const auto steps = static_cast<double>(++steps_);
  const AdamStep adam{
      static_cast<float>(tensors_.settings.learning_rate /
                         (1 - std::pow(AdamStep::first_decay, steps))),
      static_cast<float>(1 / std::sqrt(1 - std::pow(AdamStep::second_decay, steps)))};

  std::vector<Stage> stages{
      [&](size_t slab, RowRange rows) { kernels_->collect(slab, gradient, rows); }};
  for (uint32_t above = last; above > 1; --above) {
    stages.emplace_back([&, layer = above - 1](size_t slab, RowRange rows) {
      kernels_->propagate_back(slab, layer, gradient, edges_into(layer), rows);
    });
  }
  stages.emplace_back([&](size_t slab, RowRange rows) {
    kernels_->descend(slab, adam, gradient, edges_into(0), rows);
  });
  // The next forward pass follows at once, while the slab is still in the cache.
  run_then_propagate(std::move(stages));
  gradient.clear();
}

std::vector<const SlabMatrix*> Encoder::state(Scope scope) const {
  if (scope == Scope::weights) return {&tensors_.weights};
  return {&tensors_.weights, &tensors_.first_moment, &tensors_.second_moment};
}

// The state is the format, nodes and dim as 32-bit numbers, Adam's step count as a 64-bit one, then
// each matrix of state() as floats, node by node. The weights are divided by the root degree.
constexpr uint32_t state_format = 1;

void Encoder::save(Scope scope, const Writer& writer) const {
  const uint32_t dim = tensors_.settings.dim;
  writer.write(std::array{state_format, tensors_.graph.rows(), dim});
  writer.write(steps_);
  std::vector<float> values(dim);
  for (const SlabMatrix* matrix : state(scope)) {
    for (Node node = 0; node < tensors_.graph.rows(); ++node) {
      for (size_t column = 0; column < dim; column += tensors_.slab_columns) {
        std::copy_n(&entry(*matrix, node, column), std::min(tensors_.slab_columns, dim - column),
                    &values[column]);
      }
      writer.write_all(values);
    }
  }
}

void Encoder::load(Scope scope, const Reader& reader) {
  const uint32_t dim = tensors_.settings.dim;
  if (reader.read<std::array<uint32_t, 3>>() !=
      std::array{state_format, tensors_.graph.rows(), dim}) {
    throw Error("the saved state has another format or shape");
  }
  steps_ = reader.read<uint64_t>();
  std::vector<float> values(dim);
  for (const SlabMatrix* matrix : state(scope)) {
    for (Node node = 0; node < tensors_.graph.rows(); ++node) {
      reader.read_all(values);
      for (size_t column = 0; column < dim; ++column) entry(*matrix, node, column) = values[column];
    }
  }
  run_then_propagate({});
}

}  // namespace antipode::gcn
