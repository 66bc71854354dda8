#pragma once

#include <vector>

#include "antipode/encoder/settings.hpp"
#include "antipode/kernels/simd.hpp"
#include "antipode/kernels/slab_matrix.hpp"
#include "antipode/kernels/sorted_graph.hpp"

namespace antipode::encoder {

using kernels::Row;
using kernels::RowRange;
using kernels::SlabMatrix;

// The model's matrices, by the rows of the sorted graph.
//
// Weights, layers and their gradients are kept divided by the root of the row's degree. With
// Z = D^-1/2 E, a product with Â = D^-1/2 A D^-1/2 is a plain mean over neighbours, D^-1 A Z.
struct Tensors {
  Tensors(const Graph& training, const Settings& chosen, std::vector<float> pooling,
          bool keeps_means)
      : settings(chosen),
        layer_weights(std::move(pooling)),
        graph(training),
        slab_columns(kernels::line_floats * (settings.mixed ? 2 : 1)),
        slabs((settings.dim + slab_columns - 1) / slab_columns),
        stride(kernels::padded_columns(settings.dim)),
        weights(floats()),
        first_moment(floats()),
        second_moment(floats()),
        final(floats()),
        final_gradient(floats()),
        seed(lines()) {
    for (uint32_t layer = 0; layer <= settings.layers; ++layer) {
      layers.push_back(layer == 0 && !settings.mixed ? weights : lines());
      layer_gradients.push_back(floats());
      if (keeps_means) means.push_back(lines());
    }
  }

  Settings settings;
  std::vector<float> layer_weights;  // in the final embedding, over that of the last layer
  kernels::SortedGraph graph;
  size_t slab_columns;
  size_t slabs;
  size_t stride;  // of rows that are copied in or out; the columns past `dim` are zero

  SlabMatrix weights;
  SlabMatrix first_moment;
  SlabMatrix second_moment;
  // Not divided by the root degree. Like the last layer, computed only for the rows asked for.
  SlabMatrix final;
  // A cache line a row, in the chosen precision. The backward pass writes over them.
  std::vector<SlabMatrix> layers;
  std::vector<SlabMatrix> means;  // each layer before a hook with a gradient changes it

  // By the slots of a StepGradient.
  SlabMatrix final_gradient;
  std::vector<SlabMatrix> layer_gradients;
  SlabMatrix seed;  // what the backward pass propagates first

 private:
  SlabMatrix floats() const { return {slabs, graph.rows(), slab_columns}; }
  SlabMatrix lines() const { return {slabs, graph.rows()}; }
};

}  // namespace antipode::encoder
